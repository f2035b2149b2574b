package dev.sluice.proof.compare;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.Key;
import dev.sluice.database.Checksums;
import dev.sluice.planning.cleaning.Cleaner;
import dev.sluice.rules.RuleFailure;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows on which the source server and Sluice's own evaluator disagree about a rule. The
 * server's answers come in the same read as the row, so a write in between cannot cause one.
 */
record Disputes(Cleaner cleaner, Checksums server) {
  void find(@Nullable Key after, @Nullable Key upTo, Consumer<Finding> found) {
    Plan plan = cleaner.plan();
    if (cleaner.keepRules().isEmpty() && cleaner.setRules().isEmpty()) {
      return;
    }
    server.evaluate(
        after,
        upTo,
        cleaner.setRules().stream().map(rule -> rule.expression().type()).toList(),
        (row, keep, set) ->
            disputedRule(row, keep, set)
                .ifPresent(
                    rule ->
                        found.accept(
                            new Finding(
                                Difference.Kind.DISPUTED,
                                Key.of(row, plan.keySize()).show(plan.keyColumns()),
                                List.of(rule),
                                "The source server and Sluice give this rule different results."))));
  }

  /** A row that a rule fails on is a reject, whatever the server makes of it. */
  private Optional<String> disputedRule(
      @Nullable Object[] row, List<Boolean> keep, List<@Nullable Object> set) {
    Plan plan = cleaner.plan();
    try {
      for (int i = 0; i < keep.size(); i++) {
        Cleaner.Rule rule = cleaner.keepRules().get(i);
        boolean kept = Boolean.TRUE.equals(rule.expression().test(row));
        if (keep.get(i) != kept && plan.serverComputes(plan.rules().keep().get(i))) {
          return Optional.of("keep " + rule.name());
        }
        if (!kept) {
          return Optional.empty();
        }
      }
      for (int i = 0; i < set.size(); i++) {
        Cleaner.Rule rule = cleaner.setRules().get(i);
        if (!Difference.areEqual(
                rule.expression().evaluate(row), set.get(i), rule.expression().type())
            && plan.serverComputes(plan.rules().set().get(i))) {
          return Optional.of("set " + rule.name());
        }
      }
      return Optional.empty();
    } catch (RuleFailure e) {
      return Optional.empty();
    }
  }
}
