/** Turns a rule's text into an expression that can be evaluated. */
@NullMarked
package dev.sluice.rules.compile;

import org.jspecify.annotations.NullMarked;
