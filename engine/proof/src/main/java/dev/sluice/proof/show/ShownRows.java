package dev.sluice.proof.show;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.value.Values;
import dev.sluice.rules.Expression;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows for people. The values of omitted columns are never shown. */
public final class ShownRows {
  static final String OMITTED = "(omitted)";

  private ShownRows() {}

  /** A row of a plan's carried columns. */
  public static Map<String, String> source(Plan plan, @Nullable Object[] row) {
    Map<String, String> shown = show(plan, plan.carried(), row);
    shown.replaceAll((column, value) -> plan.omits(column) ? OMITTED : value);
    return shown;
  }

  /** A row of a plan's outputs. */
  public static Map<String, String> target(Plan plan, @Nullable Object[] row) {
    return show(plan, plan.storedColumns(), row);
  }

  /** The source columns that one of a plan's rules reads. */
  public static List<String> columnsRead(Plan plan, Expression rule) {
    return rule.columnsRead().stream()
        .map(position -> plan.carried().get(position).name())
        .toList();
  }

  static boolean readsOmitted(Plan plan, Expression rule) {
    return columnsRead(plan, rule).stream().anyMatch(plan::omits);
  }

  public static String line(Map<String, String> row) {
    return row.entrySet().stream()
        .map(value -> value.getKey() + "=" + value.getValue())
        .collect(joining(", "));
  }

  private static Map<String, String> show(Plan plan, List<Column> columns, @Nullable Object[] row) {
    Map<String, String> shown = new LinkedHashMap<>();
    for (int i = 0; i < row.length; i++) {
      Column column = columns.get(i);
      shown.put(
          column.name(),
          plan.omits(column.name()) && row[i] != null
              ? OMITTED
              : Values.show(row[i], column.type()));
    }
    return shown;
  }
}
