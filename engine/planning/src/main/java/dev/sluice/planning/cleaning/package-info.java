/** Applies a plan to rows: the rules, and then the fit of each value to the target's column. */
@NullMarked
package dev.sluice.planning.cleaning;

import org.jspecify.annotations.NullMarked;
