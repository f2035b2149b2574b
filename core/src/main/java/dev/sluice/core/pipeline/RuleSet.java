package dev.sluice.core.pipeline;

import java.util.List;

/**
 * A table's rules, as written.
 *
 * @param keep conditions on source columns, all of which must be TRUE
 * @param set columns replaced or added, each named by its rule
 * @param omit source columns that are left out
 */
public record RuleSet(List<Rule> keep, List<Rule> set, List<String> omit) {
  /** A named expression. */
  public record Rule(String name, String expression) {}

  public boolean sets(String column) {
    return set.stream().anyMatch(rule -> rule.name.equalsIgnoreCase(column));
  }

  public boolean omits(String column) {
    return omit.stream().anyMatch(column::equalsIgnoreCase);
  }
}
