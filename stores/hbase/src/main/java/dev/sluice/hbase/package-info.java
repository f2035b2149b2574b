/**
 * HBase's own client, behind Sluice's interface to it. It is loaded from a folder of its own, and
 * only when a pipeline names HBase.
 */
@NullMarked
package dev.sluice.hbase;

import org.jspecify.annotations.NullMarked;
