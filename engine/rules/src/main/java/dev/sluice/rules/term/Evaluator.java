package dev.sluice.rules.term;

import org.jspecify.annotations.Nullable;

/** Computes a term's value, in the form that its {@link Kind} has. */
@FunctionalInterface
public interface Evaluator {
  @Nullable Object of(@Nullable Object[] row);
}
