package dev.sluice.core.pipeline;

import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A table's rules, as written.
 *
 * @param keep conditions on source columns, all of which must be TRUE
 * @param set columns replaced or added, each named by its rule
 * @param omit source columns that are left out
 */
public record RuleSet(List<Rule> keep, List<Rule> set, List<String> omit) {
  /** A named expression. */
  public record Rule(String name, String expression) {
    private static final Pattern VARIABLE = Pattern.compile("(?<!\\$)\\$\\{[A-Za-z_][^}'\"]*}");

    /** The expression, with one dollar sign where two stand before a brace. */
    public String sql() {
      return expression.replace("$${", "${");
    }

    /** The first {@code ${NAME}} in it. A rule cannot read the environment. */
    public Optional<String> variable() {
      return VARIABLE.matcher(expression).results().map(MatchResult::group).findFirst();
    }
  }

  public boolean sets(String column) {
    return set.stream().anyMatch(rule -> rule.name.equalsIgnoreCase(column));
  }

  public boolean omits(String column) {
    return omit.stream().anyMatch(column::equalsIgnoreCase);
  }

  /** False only if no rule reads the column. It goes by their text. */
  public boolean mayRead(String column) {
    return mayFilterBy(column) || mayRead(set, column);
  }

  /** False only if no keep rule reads the column. */
  public boolean mayFilterBy(String column) {
    return mayRead(keep, column);
  }

  private static boolean mayRead(List<Rule> rules, String column) {
    Pattern name = Pattern.compile("(?iu)(?<![a-z_])" + Pattern.quote(column) + "(?![a-z_])");
    return rules.stream()
        .anyMatch(rule -> column.matches(".*[`\"$].*") || name.matcher(rule.expression).find());
  }
}
