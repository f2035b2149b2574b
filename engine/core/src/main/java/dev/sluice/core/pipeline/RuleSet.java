package dev.sluice.core.pipeline;

import com.alibaba.fastjson2.JSONWriter;
import com.alibaba.fastjson2.annotation.JSONField;
import dev.sluice.core.schema.Glob;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's rules, as written. All of them name source columns, or columns that {@code set} adds.
 * Format 1 has only the first three parts, and the others are not stored while they are empty.
 *
 * @param keep conditions on source columns, all of which must be TRUE
 * @param set columns replaced or added, each named by its rule
 * @param omit names and patterns of the columns that are left out
 * @param only if there are any, names and patterns of the only columns that are not left out
 * @param mask the columns that are masked
 * @param rename the columns that have another name in the target
 * @param mode absent where the target holds just the rows that the rules keep
 */
public record RuleSet(
    List<Rule> keep,
    List<Rule> set,
    List<String> omit,
    @JSONField(serializeFeatures = JSONWriter.Feature.IgnoreEmpty) List<String> only,
    @JSONField(serializeFeatures = JSONWriter.Feature.IgnoreEmpty) List<Masked> mask,
    @JSONField(serializeFeatures = JSONWriter.Feature.IgnoreEmpty) List<Renamed> rename,
    @Nullable Mode mode) {
  public static final RuleSet NONE = new RuleSet(List.of(), List.of(), List.of());

  public RuleSet {
    only = Objects.requireNonNullElse(only, List.of());
    mask = Objects.requireNonNullElse(mask, List.of());
    rename = Objects.requireNonNullElse(rename, List.of());
  }

  public RuleSet(List<Rule> keep, List<Rule> set, List<String> omit) {
    this(keep, set, omit, List.of(), List.of(), List.of(), null);
  }

  /** Which other rows a target holds. */
  public enum Mode {
    /** The kept rows, and those that were deleted from the source while they were kept. */
    MARKING,
    /** The dropped rows, in place of the kept ones. */
    DROPPED
  }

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

    /** False only if it has no column or function of this name. It goes by the text. */
    public boolean mayName(String name) {
      return name.matches(".*[`\"$].*")
          || Pattern.compile("(?iu)(?<![a-z_])" + Pattern.quote(name) + "(?![a-z_])")
              .matcher(expression)
              .find();
    }
  }

  /** A column's name or pattern, and its mask. */
  public record Masked(String column, Mask mask) {}

  /** A column, and its name in the target. */
  public record Renamed(String column, String to) {}

  public RuleSet withExpressions(List<Rule> newKeep, List<Rule> newSet) {
    return new RuleSet(newKeep, newSet, omit, only, mask, rename, mode);
  }

  public RuleSet withOmit(List<String> names) {
    return new RuleSet(keep, set, names, only, mask, rename, mode);
  }

  public RuleSet withMode(Mode other) {
    return new RuleSet(keep, set, omit, only, mask, rename, other);
  }

  /** These rules, with a table's own on top. Nothing that these drop or hide comes back. */
  public RuleSet and(RuleSet own) {
    List<String> both = own.only.stream().filter(name -> Glob.anyMatches(only, name)).toList();
    return new RuleSet(
        joined(keep, own.keep),
        joined(set, own.set),
        joined(omit, own.omit),
        only.isEmpty() || own.only.isEmpty()
            ? joined(only, own.only)
            : both.isEmpty() ? List.of("") : both,
        joined(own.mask, mask),
        joined(own.rename, rename),
        own.mode == null ? mode : own.mode);
  }

  public boolean sets(String column) {
    return set.stream().anyMatch(rule -> rule.name.equalsIgnoreCase(column));
  }

  /** Whether {@code omit} or {@code only} leaves a column out. */
  public boolean omits(String column) {
    return Glob.anyMatches(omit, column) || (!only.isEmpty() && !Glob.anyMatches(only, column));
  }

  /** A column's mask: the one under its own name, or else that of the first pattern. */
  public Optional<Mask> maskOf(String column) {
    return mask.stream()
        .filter(each -> Glob.matches(each.column, column, true))
        .min(Comparator.comparing(each -> Glob.isPattern(each.column)))
        .map(Masked::mask);
  }

  /** Whether no command may show a source column's values. */
  public boolean conceals(String column) {
    return omits(column) || maskOf(column).isPresent();
  }

  /** Whether they would conceal some column, if the table had it. */
  public boolean concealsAny() {
    return !omit.isEmpty() || !only.isEmpty() || !mask.isEmpty();
  }

  public String targetName(String column) {
    return rename.stream()
        .filter(each -> each.column.equalsIgnoreCase(column))
        .map(Renamed::to)
        .findFirst()
        .orElse(column);
  }

  /** False only if no rule reads the column. */
  public boolean mayRead(String column) {
    return mayFilterBy(column) || set.stream().anyMatch(rule -> rule.mayName(column));
  }

  /** False only if no keep rule reads the column. */
  public boolean mayFilterBy(String column) {
    return keep.stream().anyMatch(rule -> rule.mayName(column));
  }

  private static <T> List<T> joined(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }
}
