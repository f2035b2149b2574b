package dev.sluice.proof.show;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.value.Values;
import dev.sluice.rules.Expression;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Rows for people. The values of omitted columns, and the raw values of masked ones, are never
 * shown.
 */
public final class ShownRows {
  private static final String OMITTED = "(omitted)";
  private static final String MASKED = "(masked)";

  /** Stands for a value that the target would get, and that may tell of a hidden one. */
  static final String UNSHOWN = "(not shown)";

  private ShownRows() {}

  /** A row of a plan's carried columns. */
  public static Map<String, String> source(Plan plan, @Nullable Object[] row) {
    Map<String, String> shown = new LinkedHashMap<>();
    for (int i = 0; i < row.length; i++) {
      Column column = plan.carried().get(i);
      shown.put(
          column.name(),
          plan.rules().omits(column.name())
              ? OMITTED
              : plan.rules().conceals(column.name()) ? MASKED : Values.show(row[i], column.type()));
    }
    return shown;
  }

  /** A row that the rules give. */
  static Map<String, String> clean(Plan plan, @Nullable Object[] row) {
    return target(plan, row, row);
  }

  /** A row of the target, which may be from before a mask: only a right mask is shown. */
  static Map<String, String> held(Plan plan, @Nullable Object[] row, Outcome expected) {
    return target(
        plan, row, expected instanceof Outcome.Kept kept ? kept.row() : new Object[row.length]);
  }

  /** The source columns that one of a plan's rules reads. */
  public static List<String> columnsRead(Plan plan, Expression rule) {
    return rule.columnsRead().stream()
        .map(position -> plan.carried().get(position).name())
        .toList();
  }

  static boolean readsConcealed(Plan plan, Expression rule) {
    return columnsRead(plan, rule).stream().anyMatch(plan.rules()::conceals);
  }

  public static String line(Map<String, String> row) {
    return row.entrySet().stream()
        .map(value -> value.getKey() + "=" + value.getValue())
        .collect(joining(", "));
  }

  private static Map<String, String> target(
      Plan plan, @Nullable Object[] row, @Nullable Object[] right) {
    Map<String, String> shown = new LinkedHashMap<>();
    for (int i = plan.storedKeySize() - plan.keySize(); i < row.length; i++) {
      Output output = plan.outputs().get(i);
      boolean blank = output.origin() == Output.Origin.BLANK;
      boolean hidden =
          row[i] != null
              && (blank || (output.mask() != null && !Objects.deepEquals(row[i], right[i])));
      shown.put(
          output.name(),
          !hidden ? Values.show(row[i], output.stored().type()) : blank ? OMITTED : MASKED);
    }
    return shown;
  }
}
