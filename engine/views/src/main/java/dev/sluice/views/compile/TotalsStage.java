package dev.sluice.views.compile;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.sluice.views.bind.Relation;
import dev.sluice.views.program.Field;
import dev.sluice.views.program.Program;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps the counts and sums of each group of a private table, by adding what came and subtracting
 * what went.
 */
final class TotalsStage {
  static final Field ROWS = new Field("n", "bigint", null, false, false);
  private static final Pattern DECIMAL = Pattern.compile("decimal\\((\\d+),(\\d+)\\).*");

  /** The sum of one column, or else the count of the rows in which none of some columns is NULL. */
  record Measure(boolean sum, List<Field> columns) {
    Field field() {
      String name =
          (sum ? "sum_" : "count_") + columns.stream().map(Field::name).collect(joining("_"));
      if (!sum) {
        return columns.stream().anyMatch(Field::nullable) ? ROWS.as(name, false, false) : ROWS;
      }
      Matcher type = DECIMAL.matcher(columns.get(0).type());
      return new Field(
          name,
          type.matches()
              ? "decimal("
                  + Math.min(65, Integer.parseInt(type.group(1)) + 22)
                  + ","
                  + type.group(2)
                  + ")"
              : "decimal(42,0)",
          null,
          false,
          false);
    }

    private String difference(Queue queue) {
      return sum
          ? "IFNULL(SUM(IF(_sign > 0, %1$s + 0, 0)), 0) - IFNULL(SUM(IF(_sign < 0, %1$s + 0, 0)), 0)"
              .formatted(queue.column(columns.get(0)))
          : columns.stream()
              .map(field -> " * (" + queue.column(field) + " IS NOT NULL)")
              .collect(joining("", "SUM(_sign", ")"));
    }
  }

  private TotalsStage() {}

  /** Takes whether the one group has a row even while it is empty; its key is then the number 0. */
  static Stage of(
      Workspace space, Relation lower, List<Field> keys, List<Measure> measures, boolean lasting) {
    Map<Field, Measure> totals = new LinkedHashMap<>(Map.of(ROWS, new Measure(false, List.of())));
    measures.forEach(measure -> totals.putIfAbsent(measure.field(), measure));
    Queue queue =
        space.queue(
            space.source("rows", lower, false),
            Stream.concat(
                    keys.stream(),
                    totals.values().stream().flatMap(measure -> measure.columns.stream()))
                .distinct()
                .toList(),
            Queue.Kind.DIFFERENCES);
    Stage stage =
        space.stage(
            Purpose.inner("the totals of each group"),
            Stream.concat(keys.stream(), totals.keySet().stream()).toList(),
            keys);
    String groups = keys.stream().map(queue::column).collect(joining(", "));
    String taken =
        " FROM " + queue.table() + " WHERE " + Program.TAKEN + " GROUP BY " + groups + ") q";
    String join = stage.joinedTo(queue, keys);
    String rows = " FROM (SELECT " + groups + taken + join;
    String create =
        Stream.concat(keys.stream(), totals.keySet().stream())
            .map(Field::sql)
            .collect(joining(", ", "INSERT INTO " + stage.table() + " (", ") SELECT "));
    String zeros = ", 0".repeat(totals.size());
    List<String> statements = new ArrayList<>();
    statements.add(
        create
            + keys.stream().map(key -> "q." + queue.column(key)).collect(joining(", "))
            + zeros
            + " FROM (SELECT "
            + groups
            + taken
            + join.replaceFirst("STRAIGHT_JOIN", "LEFT JOIN")
            + " WHERE s.n IS NULL");
    statements.add(
        "UPDATE (SELECT "
            + groups
            + totals.entrySet().stream()
                .map(
                    total ->
                        ", " + total.getValue().difference(queue) + " AS " + total.getKey().sql())
                .collect(joining())
            + taken
            + join
            + totals.keySet().stream()
                .map(total -> "s.%1$s = s.%1$s + q.%1$s".formatted(total.sql()))
                .collect(joining(", ", " SET ", "")));
    if (lasting) {
      space.seed(
          () ->
              Stream.concat(
                      Stream.of(create + "0" + zeros),
                      stage.captures(Queue.Kind.values()).stream()
                          .map(capture -> capture + "1 FROM " + stage.table() + " s"))
                  .toList());
    }
    String emptied =
        "DELETE s FROM (SELECT "
            + groups
            + taken.replace(" GROUP BY ", " AND _sign < 0 GROUP BY ")
            + join
            + " WHERE s.n = 0";
    stage.step(
        queue,
        true,
        rows,
        () ->
            Streams.concat(
                    statements.stream(),
                    stage.captures(Queue.Kind.GROUPS).stream().map(capture -> capture + 1 + rows),
                    lasting ? Stream.empty() : Stream.of(emptied))
                .toList());
    return stage;
  }
}
