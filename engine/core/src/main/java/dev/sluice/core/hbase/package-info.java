/**
 * How clean rows look in HBase, and the interface to a client that is installed apart. Nothing here
 * needs HBase's libraries.
 */
@NullMarked
package dev.sluice.core.hbase;

import org.jspecify.annotations.NullMarked;
