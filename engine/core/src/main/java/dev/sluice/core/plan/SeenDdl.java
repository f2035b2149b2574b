package dev.sluice.core.plan;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Renames;
import dev.sluice.core.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the binlog has told of a source table since its last plan. Names are in lower case.
 *
 * @param origins for each renamed column, the name that it had before; an empty one where it is
 *     only known to have been a hidden column
 * @param dropped the names whose columns were dropped, though others may have them now
 * @param vacated the names whose columns were renamed in the table itself, not in a copy
 * @param harmless present if the table may have swapped names with one whose entry hides columns:
 *     the columns which that entry copied, and its {@linkplain #treatment rules}
 * @param complete false if some of that binlog was not read, so that renames must be guessed
 */
public record SeenDdl(
    Map<String, String> origins,
    List<String> dropped,
    List<String> vacated,
    @Nullable List<String> harmless,
    boolean complete) {
  /** For a command, which reads no binlog. */
  public static final SeenDdl UNKNOWN = new SeenDdl(Map.of(), List.of(), List.of(), null, false);

  /** Adds one statement. Its renames take effect together, so it may swap two names. */
  public SeenDdl after(Renames renames) {
    Map<String, String> now = new TreeMap<>(origins);
    Admission.fold(renames.columns().keySet()).forEach(now::remove);
    Admission.fold(renames.dropped()).forEach(now::remove);
    renames
        .columns()
        .forEach(
            (old, name) -> {
              String was = Admission.fold(old);
              now.put(Admission.fold(name), origins.getOrDefault(was, was));
            });
    List<String> renamed = Admission.fold(renames.columns().keySet());
    Set<String> gone = new TreeSet<>(dropped);
    Set<String> left = new TreeSet<>(vacated);
    for (String name : Admission.fold(renames.dropped())) {
      // A name that is left a second time had been given to a new column.
      boolean wasNew = vacated.contains(name) && !origins.containsKey(name);
      (renamed.contains(name) && !wasNew ? left : gone).add(name);
    }
    return new SeenDdl(
        now, List.copyOf(gone), List.copyOf(left), harmless, complete && !renames.unseen());
  }

  /** Adds a swap with a table of which only these columns are harmless. */
  public SeenDdl afterTrade(List<String> theirs) {
    List<String> earlier = harmless;
    return new SeenDdl(
        origins,
        dropped,
        vacated,
        earlier == null ? theirs : theirs.stream().filter(earlier::contains).toList(),
        complete);
  }

  public SeenDdl withGap() {
    return new SeenDdl(origins, dropped, vacated, harmless, false);
  }

  /**
   * What is left once a plan for this schema is in force. A name that the table lacks may have been
   * given in a gh-ost or pt-osc copy, which is swapped in much later.
   */
  public SeenDdl beyond(TableSchema source) {
    return new SeenDdl(
        Map.copyOf(Maps.filterKeys(origins, name -> Column.indexOf(source.columns(), name) < 0)),
        List.of(),
        List.of(),
        null,
        true);
  }

  /**
   * The columns of the table that are still as a plan copied them, unless all of them are harmless.
   */
  public Optional<List<String>> harmlessUnder(Plan plan) {
    if (plan.copiesEveryColumn() && harmless == null) {
      return Optional.empty();
    }
    Predicate<String> stands =
        name -> !origins.containsKey(name) && !dropped.contains(name) && !vacated.contains(name);
    return Optional.of(
        plan.outputs().stream()
            .filter(
                output ->
                    output.origin() == Output.Origin.COPIED
                        || output.origin() == Output.Origin.COMPUTED)
            .filter(output -> stands.test(Admission.fold(output.source())))
            .map(output -> treatment(output.source(), plan.rules()))
            .filter(name -> harmless == null || harmless.contains(name))
            .toList());
  }

  /**
   * A column's name if it is copied. Otherwise it stands for a column that is harmless only under
   * its rule and its mask, and ends in a space, as no name does.
   */
  public static String treatment(String column, RuleSet rules) {
    return Admission.fold(column)
        + rules.set().stream()
            .filter(rule -> rule.name().equalsIgnoreCase(column))
            .map(rule -> " = " + rule.expression() + " ")
            .collect(joining())
        + rules.maskOf(column).map(mask -> " masked as " + mask.word() + " ").orElse("");
  }
}
