/** Reads what a plan needs to know of the source's tables. */
@NullMarked
package dev.sluice.planning.source;

import org.jspecify.annotations.NullMarked;
