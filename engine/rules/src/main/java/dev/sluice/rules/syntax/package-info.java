/**
 * Turns a rule's text into a tree of names, literals and calls. Anything else that SQL allows is
 * refused here.
 */
@NullMarked
package dev.sluice.rules.syntax;

import org.jspecify.annotations.NullMarked;
