/** Splits a SELECT into its clauses. Expressions stay tokens, since the server evaluates them. */
@NullMarked
package dev.sluice.views.syntax;

import org.jspecify.annotations.NullMarked;
