package dev.sluice.planning.draft;

import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Provenance;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.compile.RuleCompiler;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Picks the rules that apply to one table: its own, and those of its patterns whose columns it has.
 */
public record Tailor(RuleCompiler compilers, TableSchema source) {
  /**
   * The entry with only those rules.
   *
   * @throws Refusal if a rule would lapse, or the table's own would take a pattern's place
   */
  public TableEntry fit(TableEntry entry, @Nullable Plan previous) {
    RuleSet rules = entry.rules();
    RuleSet own = entry.descent().binding();
    RuleSet before = previous == null ? RuleSet.NONE : previous.rules();
    List<RuleSet.Rule> set =
        rules.set().stream()
            .filter(
                rule ->
                    Products.isBookkeeping(rule.name())
                        || !rules.omits(rule.name())
                        || (own.set().contains(rule)
                            && own.omit().stream().anyMatch(rule.name()::equalsIgnoreCase)))
            .toList();
    return entry.withTailored(
        rules.withExpressions(
            applying(entry, "keep", rules.keep(), own.keep(), before.keep(), previous),
            applying(entry, "set", set, own.set(), before.set(), previous)));
  }

  /** Why the rule is refused for this table, if it is. */
  public Optional<InvalidRule> misfit(String section, RuleSet.Rule rule) {
    RuleCompiler compiler = compilers.fresh();
    List<Column> columns = Provenance.readable(source);
    try {
      var unused =
          section.equals("keep")
              ? compiler.compileCondition(rule.sql(), columns)
              : compiler.compile(rule.sql(), columns);
      return Optional.empty();
    } catch (InvalidRule e) {
      return Optional.of(e);
    }
  }

  private List<RuleSet.Rule> applying(
      TableEntry entry,
      String section,
      List<RuleSet.Rule> rules,
      List<RuleSet.Rule> own,
      List<RuleSet.Rule> before,
      @Nullable Plan previous) {
    List<RuleSet.Rule> applying = new ArrayList<>();
    for (RuleSet.Rule rule : rules) {
      String part = section + "." + rule.name();
      Predicate<RuleSet.Rule> namesake = other -> other.name().equalsIgnoreCase(rule.name());
      String missing =
          own.contains(rule)
              ? ""
              : misfit(section, rule).map(InvalidRule::unknownColumn).orElse("");
      if (missing.isEmpty()) {
        if (applying.stream().anyMatch(namesake)) {
          throw new Refusal(
              entry.problem(
                  part,
                  "Two entries give %s a %s rule named %s, and neither lifts the other."
                      .formatted(source.name(), section, rule.name()),
                  "Keep one, give one another name, or list the table under the pattern's except."));
        }
        applying.add(rule);
      } else if (previous != null
          && before.stream().anyMatch(namesake)
          && own.stream().noneMatch(namesake)
          && Column.indexOf(previous.source().columns(), missing) >= 0) {
        throw new Refusal(
            entry.problem(
                part,
                "The %s rule %s of %s reads the column %s, which has been dropped or renamed."
                    .formatted(section, rule.name(), source.name(), missing),
                "Put the column back; or give the table an entry with a %s rule of that name, and run sluice apply."
                    .formatted(section)));
      }
    }
    return List.copyOf(applying);
  }
}
