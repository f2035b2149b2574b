/** Finds and runs the DDL that makes a target table fit those columns. */
@NullMarked
package dev.sluice.planning.shaping;

import org.jspecify.annotations.NullMarked;
