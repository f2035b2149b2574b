/** Lanes: the records that carry changes, and the order in which they are applied. */
@NullMarked
package dev.sluice.core.lane;

import org.jspecify.annotations.NullMarked;
