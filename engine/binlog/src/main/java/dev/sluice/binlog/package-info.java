/** The source's binlog as the bridge sees it: rows, places to resume from, and doubts. */
@NullMarked
package dev.sluice.binlog;

import org.jspecify.annotations.NullMarked;
