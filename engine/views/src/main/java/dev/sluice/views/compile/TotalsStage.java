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
  private static final Pattern DECIMAL =
      Pattern.compile("(?:decimal|numeric)\\((\\d+),(\\d+)\\).*");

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
              : columns.get(0).typed("numeric") ? "numeric" : "decimal(42,0)",
          null,
          false,
          false);
    }

    private String difference(Queue queue) {
      return sum
          ? "COALESCE(SUM(CASE WHEN _sign > 0 THEN %1$s + 0 END), 0) - COALESCE(SUM(CASE WHEN _sign < 0 THEN %1$s + 0 END), 0)"
              .formatted(queue.column(columns.get(0)))
          : columns.stream()
              .map(field -> " AND " + queue.column(field) + " IS NOT NULL")
              .collect(joining("", "SUM(CASE WHEN TRUE", " THEN _sign ELSE 0 END)"));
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
    String join = stage.joinedTo(queue, keys, false);
    String rows = " FROM (SELECT " + groups + taken + join;
    String create = stage.insert(Stream.concat(keys.stream(), totals.keySet().stream()).toList());
    String zeros = ", 0".repeat(totals.size());
    List<String> statements = new ArrayList<>();
    statements.add(
        create
            + keys.stream().map(key -> "q." + queue.column(key)).collect(joining(", "))
            + zeros
            + " FROM (SELECT "
            + groups
            + taken
            + stage.joinedTo(queue, keys, true)
            + " WHERE s.n IS NULL");
    statements.add(
        space
            .dialect()
            .add(
                stage.table(),
                " FROM (SELECT "
                    + groups
                    + totals.entrySet().stream()
                        .map(
                            total ->
                                ", "
                                    + total.getValue().difference(queue)
                                    + " AS "
                                    + total.getKey().name())
                        .collect(joining())
                    + taken
                    + join,
                List.copyOf(totals.keySet())));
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
        stage.delete(
            " FROM (SELECT "
                + groups
                + taken.replace(" GROUP BY ", " AND _sign < 0 GROUP BY ")
                + join
                + " WHERE s.n = 0");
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
