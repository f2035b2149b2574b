package dev.sluice.planning.check;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.Spelling;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Glob;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Catalog;
import dev.sluice.database.Session;
import dev.sluice.planning.Planner;
import dev.sluice.rules.InvalidRule;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/**
 * Refuses a pattern that matches no table, and a rule of it that applies to none. Either is likely
 * a typo.
 */
final class PatternChecks {
  private final TableEntry pattern;
  private final Planner planner;
  private final List<TableEntry> members;
  private final Collection<TableSchema> tables;
  private final List<Problem> problems = new ArrayList<>();

  PatternChecks(TableEntry pattern, Pipeline pipeline, Planner planner, Session source) {
    this.pattern = pattern;
    this.planner = planner;
    this.members =
        pipeline.tables().stream()
            .filter(entry -> entry.descent().patterns().contains(pattern))
            .toList();
    this.tables =
        new Catalog(source)
            .describe(members.stream().map(TableEntry::from).collect(toSet()))
            .values();
  }

  List<Problem> run() {
    if (tables.isEmpty()) {
      return planner.hasRun(pattern)
          ? List.of()
          : List.of(
              pattern.problem(
                  "from",
                  "No table that the source account can see matches " + pattern.from() + ".",
                  "Create one, mend the pattern or its except, or grant SELECT on the tables."));
    }
    checkExpressions("keep", RuleSet::keep);
    checkExpressions("set", RuleSet::set);
    checkNames("mask", rules -> Lists.transform(rules.mask(), RuleSet.Masked::column));
    checkNames("only", RuleSet::only);
    checkNames("omit", RuleSet::omit);
    checkNames("rename", rules -> Lists.transform(rules.rename(), RuleSet.Renamed::column));
    return problems;
  }

  private void checkExpressions(String section, Function<RuleSet, List<RuleSet.Rule>> part) {
    for (RuleSet.Rule rule : part.apply(pattern.rules())) {
      List<InvalidRule> misfits = new ArrayList<>();
      boolean applies =
          tables.stream()
              .anyMatch(
                  table ->
                      planner.tailor(table).misfit(section, rule).filter(misfits::add).isEmpty());
      String key = section + "." + rule.name();
      if (rule.variable().isPresent()) {
        problems.add(
            pattern.problem(
                key,
                "A rule cannot read the environment, so "
                    + rule.variable().get()
                    + " would stand for those very characters.",
                "Use mask, whose key is a secret."));
      } else if (!applies && !hasApplied(rule, part)) {
        problems.add(
            misfits.stream()
                .filter(misfit -> misfit.unknownColumn().isEmpty())
                .findFirst()
                .map(
                    misfit ->
                        pattern.problem(
                            key,
                            "The %s rule %s of %s is refused: %s"
                                .formatted(
                                    section, rule.name(), pattern.from(), misfit.getMessage()),
                            misfit.remedy()))
                .orElseGet(
                    () -> {
                      String missing =
                          misfits.stream()
                              .map(InvalidRule::unknownColumn)
                              .filter(name -> !hasColumn(name))
                              .findFirst()
                              .orElse("");
                      return pattern.problem(
                          key,
                          "The %s rule %s applies to no table of %s, since none has %s."
                              .formatted(
                                  section,
                                  rule.name(),
                                  pattern.from(),
                                  missing.isEmpty() ? "all of its columns" : "a column " + missing),
                          missing.isEmpty()
                              ? "Mend it, or remove it."
                              : Spelling.hint(missing, columnNames()));
                    }));
      }
    }
  }

  private void checkNames(String key, Function<RuleSet, List<String>> part) {
    for (String name : part.apply(pattern.rules())) {
      if (!hasColumn(name)
          && members.stream()
              .flatMap(entry -> entry.rules().set().stream())
              .noneMatch(rule -> Glob.matches(name, rule.name(), true))
          && !hasApplied(name, part)) {
        problems.add(
            pattern.problem(
                key + "." + name,
                "%s under %s applies to no table of %s, since none has such a column."
                    .formatted(name, key, pattern.from()),
                "Remove it, or mend it. " + Spelling.hint(name, columnNames())));
      }
    }
  }

  /**
   * The source may have lost the column since. That stops the tables that need it, and no other.
   */
  private <T> boolean hasApplied(T item, Function<RuleSet, List<T>> part) {
    return members.stream()
        .flatMap(entry -> planner.previous(entry).stream())
        .anyMatch(plan -> part.apply(plan.rules()).contains(item));
  }

  private boolean hasColumn(String written) {
    return columnNames().stream().anyMatch(column -> Glob.matches(written, column, true));
  }

  private List<String> columnNames() {
    return tables.stream()
        .flatMap(table -> Column.names(table.columns()).stream())
        .distinct()
        .sorted()
        .toList();
  }
}
