package dev.sluice.store;

import static java.util.Objects.requireNonNull;

import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.value.Key;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a parcel's rows are. It travels with them, so a parcel can be delivered with nothing else at
 * hand.
 *
 * @param sink where they go
 * @param source the table that they come from
 * @param columns the columns of each row
 * @param key the names of those that tell rows apart; none for a table without a key
 * @param blanked columns that earlier rows had, and that the rules now omit
 */
public record Layout(
    Sink sink, TableName source, List<Column> columns, List<String> key, List<String> blanked) {
  /**
   * A plan's blank outputs come last, so the layout's columns are a prefix of each row. A store
   * that holds rows keeps the blank outputs as columns, since a removed counter's last values must
   * still be counted down.
   */
  public static Layout of(Plan plan) {
    Sink sink = requireNonNull(plan.sink());
    Map<Boolean, List<Output>> blank =
        plan.outputs().stream()
            .collect(
                Collectors.partitioningBy(
                    output -> !Stores.holdsRows(sink) && output.origin() == Output.Origin.BLANK));
    return new Layout(
        sink,
        plan.source().name(),
        requireNonNull(blank.get(false)).stream().map(Output::stored).toList(),
        plan.targetKey(),
        requireNonNull(blank.get(true)).stream().map(Output::name).toList());
  }

  public Key keyOf(@Nullable Object[] row) {
    return new Key(key.stream().map(name -> row[Column.indexOf(columns, name)]).toArray());
  }
}
