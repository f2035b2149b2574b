/** Lays a schema over a row event, and gives each value in the form that a SELECT gives it. */
@NullMarked
package dev.sluice.binlog.rows;

import org.jspecify.annotations.NullMarked;
