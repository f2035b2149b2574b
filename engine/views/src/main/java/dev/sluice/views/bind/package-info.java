/** Resolves a SELECT's names, and prints it as SQL again. */
@NullMarked
package dev.sluice.views.bind;

import org.jspecify.annotations.NullMarked;
