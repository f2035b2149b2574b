package dev.sluice.proof.show;

import dev.sluice.core.lane.Outcome;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.Values;
import dev.sluice.database.TableReader;
import dev.sluice.database.store.Servers;
import dev.sluice.planning.Proposal;
import dev.sluice.planning.cleaning.Cleaner;
import dev.sluice.proof.compare.Difference;
import dev.sluice.proof.compare.Refusals;
import dev.sluice.proof.compare.Standstill;
import dev.sluice.rules.Expression;
import dev.sluice.rules.RuleFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Why one row is missing, or is as it is. A row with no columns is one that does not exist.
 *
 * @param target the target table
 * @param key the row's key
 * @param source the source's row
 * @param rules each rule's verdict
 * @param expected the row that the rules give
 * @param actual the target's row
 * @param reject the row's entry among the rejects, or nothing
 * @param conclusion all of it in a sentence
 */
public record Explanation(
    String target,
    String key,
    Map<String, String> source,
    List<RuleVerdict> rules,
    Map<String, String> expected,
    Map<String, String> actual,
    String reject,
    String conclusion) {
  /**
   * One rule on one row.
   *
   * @param section {@code keep} or {@code set}
   * @param name the rule's name
   * @param expression its text
   * @param saw the values that it read
   * @param result its value, or why it has none
   */
  public record RuleVerdict(
      String section, String name, String expression, Map<String, String> saw, String result) {}

  public static Explanation of(Proposal proposal, List<String> typedKey, Servers servers) {
    Plan plan = proposal.plan();
    if (plan.keyless()) {
      throw new Refusal(
          plan.source().name() + " has no key, so none of its rows can be named.",
          "sluice preview shows what the rules do to its rows.");
    }
    Key typed = TypedKey.parse(typedKey, plan.keyColumns());
    @Nullable Object[] row = only(TableReader.ofSource(servers.source(), plan), typed);
    // The source may spell the key otherwise, and the target may tell the two apart.
    Key key = row == null ? typed : Key.of(row, plan.keySize());
    @Nullable Object[] actual =
        TableReader.ofKeyedTarget(servers.store().session(), plan, proposal.present())
            .map(target -> only(target, key))
            .orElse(null);
    Cleaner cleaner = proposal.cleaner();
    Outcome outcome = row == null ? new Outcome.Deleted(typed) : cleaner.clean(row);
    Difference difference =
        Difference.between(outcome, actual, plan.storedColumns(), plan.markPosition());
    if (difference != null) {
      difference = Refusals.mark(List.of(difference), plan, servers.store()).get(0);
    }
    return new Explanation(
        plan.name(),
        outcome.key().show(plan.keyColumns()),
        row == null ? Map.of() : ShownRows.source(plan, row),
        row == null ? List.of() : verdicts(cleaner, row, outcome instanceof Outcome.Kept),
        outcome instanceof Outcome.Kept kept ? ShownRows.clean(plan, kept.row()) : Map.of(),
        actual == null ? Map.of() : ShownRows.held(plan, actual, outcome),
        difference == null ? "" : reject(difference),
        difference == null
            ? agreement(outcome, actual != null)
            : disagreement(difference, proposal, servers));
  }

  private static @Nullable Object @Nullable [] only(TableReader table, Key key) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    table.lookUp(List.of(key), rows::add);
    return rows.isEmpty() ? null : rows.get(0);
  }

  /** What a rule makes of a hidden column is shown only where the target is to hold it too. */
  private static List<RuleVerdict> verdicts(Cleaner cleaner, @Nullable Object[] row, boolean kept) {
    Plan plan = cleaner.plan();
    List<RuleVerdict> verdicts = new ArrayList<>();
    for (int i = 0; i < cleaner.keepRules().size(); i++) {
      Expression rule = cleaner.keepRules().get(i).expression();
      verdicts.add(
          verdict(
              "keep",
              plan.rules().keep().get(i),
              rule,
              plan,
              row,
              () -> String.valueOf(rule.test(row)).toUpperCase(Locale.ROOT)));
    }
    for (int i = 0; i < cleaner.setRules().size(); i++) {
      Expression rule = cleaner.setRules().get(i).expression();
      boolean hidden =
          plan.rules().conceals(cleaner.setRules().get(i).name())
              || (!kept && ShownRows.readsConcealed(plan, rule));
      verdicts.add(
          verdict(
              "set",
              plan.rules().set().get(i),
              rule,
              plan,
              row,
              () -> hidden ? ShownRows.UNSHOWN : Values.show(rule.evaluate(row), rule.type())));
    }
    return verdicts;
  }

  private static RuleVerdict verdict(
      String section,
      RuleSet.Rule written,
      Expression rule,
      Plan plan,
      @Nullable Object[] row,
      Supplier<String> evaluation) {
    Map<String, String> saw = ShownRows.source(plan, row);
    saw.keySet().retainAll(ShownRows.columnsRead(plan, rule));
    String result;
    try {
      result = evaluation.get();
    } catch (RuleFailure e) {
      result = "fails: " + e.getMessage();
    }
    return new RuleVerdict(section, written.name(), written.expression(), saw, result);
  }

  private static String reject(Difference difference) {
    return difference.kind() == Difference.Kind.REFUSED
            && difference.expected() instanceof Outcome.Rejected reject
        ? reject.show()
        : "";
  }

  private static String agreement(Outcome outcome, boolean inTarget) {
    if (outcome instanceof Outcome.Dropped dropped) {
      return "The row is not in the target because "
          + (dropped.rule().isEmpty() ? "no rule" : "the rule " + dropped.rule())
          + " drops it.";
    }
    if (outcome instanceof Outcome.Deleted && inTarget) {
      return "The row was deleted from the source, and the target keeps it with a mark.";
    }
    return outcome instanceof Outcome.Kept
        ? "The target's row is right."
        : "The source has no such row, and neither has the target.";
  }

  private static String disagreement(Difference difference, Proposal proposal, Servers servers) {
    String remedy =
        Standstill.read(servers.store(), proposal)
            .orElse("Unless a change is in flight, verify --repair mends it.");
    return switch (difference.kind()) {
      case REFUSED ->
          "The row is not in the target because it is refused. It arrives once the row or the target is mended.";
      case MISSING -> "The row is missing from the target. " + remedy;
      case EXTRA -> "The row should not be in the target. " + remedy;
      case DIFFERENT, DISPUTED ->
          "The target's row differs in %s. %s"
              .formatted(String.join(", ", difference.columns(proposal.plan())), remedy);
    };
  }
}
