package dev.sluice.core.plan;

import com.google.common.collect.Maps;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Renames;
import dev.sluice.core.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the binlog has told of a source table since its last plan. Names are in lower case.
 *
 * @param origins for each renamed column, the name that it had before; an empty one where it is
 *     only known to have been a hidden column
 * @param dropped the names whose columns were dropped, though others may have them now
 * @param harmless present if the table may have swapped names with one whose entry hides columns:
 *     the columns which that entry copied
 * @param complete false if some of that binlog was not read, so that renames must be guessed
 */
public record SeenDdl(
    Map<String, String> origins,
    List<String> dropped,
    @Nullable List<String> harmless,
    boolean complete) {
  /** For a command, which reads no binlog. */
  public static final SeenDdl UNKNOWN = new SeenDdl(Map.of(), List.of(), null, false);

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
    return new SeenDdl(
        now,
        Admission.fold(Stream.concat(dropped.stream(), renames.dropped().stream()).toList()),
        harmless,
        complete);
  }

  /** Adds a swap with a table of which only these columns are harmless. */
  public SeenDdl afterTrade(List<String> theirs) {
    List<String> earlier = harmless;
    return new SeenDdl(
        origins,
        dropped,
        earlier == null ? theirs : theirs.stream().filter(earlier::contains).toList(),
        complete);
  }

  public SeenDdl withGap() {
    return new SeenDdl(origins, dropped, harmless, false);
  }

  /**
   * What is left once a plan for this schema is in force. A name that the table lacks may have been
   * given in a gh-ost or pt-osc copy, which is swapped in much later.
   */
  public SeenDdl beyond(TableSchema source) {
    return new SeenDdl(
        Map.copyOf(Maps.filterKeys(origins, name -> Column.indexOf(source.columns(), name) < 0)),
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
    return Optional.of(
        plan.outputs().stream()
            .filter(output -> output.origin() == Output.Origin.COPIED)
            .map(output -> Admission.fold(output.name()))
            .filter(name -> !origins.containsKey(name) && !dropped.contains(name))
            .filter(name -> harmless == null || harmless.contains(name))
            .toList());
  }
}
