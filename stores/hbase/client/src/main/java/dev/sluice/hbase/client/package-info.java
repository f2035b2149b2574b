/** HBase's own client. It is loaded from a folder of jars, apart from all else. */
@NullMarked
package dev.sluice.hbase.client;

import org.jspecify.annotations.NullMarked;
