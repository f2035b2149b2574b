package dev.sluice.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.alibaba.fastjson2.JSON;
import com.google.common.hash.Hashing;
import dev.sluice.core.format.StoredJson;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.value.Key;
import java.util.List;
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
 * @param json the columns that hold JSON, where the sink writes them as such; absent for none
 */
public record Layout(
    Sink sink,
    TableName source,
    List<Column> columns,
    List<String> key,
    List<String> blanked,
    @Nullable List<String> json) {
  /**
   * A plan's blank outputs come last, so the layout's columns are a prefix of each row. A store
   * that holds rows keeps the blank outputs as columns, since a removed counter's last values must
   * still be counted down.
   */
  public static Layout of(Plan plan) {
    Sink sink = requireNonNull(plan.sink());
    List<Output> blanks =
        plan.outputs().stream().filter(output -> output.origin() == Output.Origin.BLANK).toList();
    return new Layout(
        sink,
        plan.source().name(),
        plan.storedColumns()
            .subList(0, plan.outputs().size() - (Stores.holdsRows(sink) ? 0 : blanks.size())),
        plan.targetKey(),
        blanks.stream().map(Output::name).toList(),
        JSON.parseArray(plan.facts().get(Plan.JSON_OUTPUTS), String.class));
  }

  /** A digest of the whole layout. It is computed on each call. */
  public String id() {
    return Hashing.sha256().hashString(StoredJson.write(this), UTF_8).toString().substring(0, 16);
  }

  public Layout withSink(Sink other) {
    return new Layout(other, source, columns, key, blanked, json);
  }

  /** The columns that the rules give, which are the first of each row. */
  public List<Column> given() {
    return columns.stream().filter(column -> !blanked.contains(column.name())).toList();
  }

  public boolean holdsJson(Column column) {
    return json != null && json.contains(column.name());
  }

  /** Where the key's columns are in each row. */
  public int[] keyPositions() {
    return key.stream().mapToInt(name -> Column.indexOf(columns, name)).toArray();
  }

  public Key keyOf(@Nullable Object[] row) {
    return new Key(key.stream().map(name -> row[Column.indexOf(columns, name)]).toArray());
  }
}
