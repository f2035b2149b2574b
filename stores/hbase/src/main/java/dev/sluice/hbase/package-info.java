/** The HBase store: {@code to: hbase:TABLE}. */
@NullMarked
package dev.sluice.hbase;

import org.jspecify.annotations.NullMarked;
