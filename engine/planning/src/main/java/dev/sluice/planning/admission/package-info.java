/** Decides which source columns an entry takes, and which it holds back. */
@NullMarked
package dev.sluice.planning.admission;

import org.jspecify.annotations.NullMarked;
