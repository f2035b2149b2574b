/** The versioned JSON in which Sluice stores things. */
@NullMarked
package dev.sluice.core.format;

import org.jspecify.annotations.NullMarked;
