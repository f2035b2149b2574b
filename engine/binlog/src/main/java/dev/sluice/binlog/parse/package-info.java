/** Turns binlog events into rows, boundaries and doubts. It knows no schema and does no I/O. */
@NullMarked
package dev.sluice.binlog.parse;

import org.jspecify.annotations.NullMarked;
