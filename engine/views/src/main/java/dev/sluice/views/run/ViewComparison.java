package dev.sluice.views.run;

import static java.util.Objects.requireNonNull;

import dev.sluice.core.schema.Column;
import dev.sluice.database.Catalog;
import dev.sluice.database.Session;
import dev.sluice.database.Sql;
import dev.sluice.views.program.Evaluation;
import dev.sluice.views.program.Field;
import dev.sluice.views.program.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Has the server compare a view's SELECT with its target. No row that is right leaves the server.
 */
public record ViewComparison(Session session, Program program) {
  /** A key, or a row where there is none, and how many rows each side has that the other lacks. */
  public record Gap(String key, long expected, long actual) {
    public long different() {
      return Math.min(expected, actual);
    }
  }

  /** Returns how many rows the SELECT has. The target may be missing, or have other columns. */
  public long run(Consumer<Gap> found) {
    List<String> held =
        new Catalog(session)
            .table(program.shape().table())
            .map(table -> Column.names(table.columns()))
            .orElse(List.of());
    Evaluation.asWritten(session);
    String expected = " FROM " + Program.materialized(program.proof()) + " v";
    String actual = " FROM " + program.shape().table().sql() + " v";
    List<Field> fields = program.shape().shown();
    boolean alike = held.containsAll(fields.stream().map(Field::name).toList());
    String digest = digest(fields);
    String sum = "SELECT COUNT(*), SUM(CAST(CONV(LEFT(" + digest + ", 15), 16, 10) AS UNSIGNED))";
    List<@Nullable String> wanted = firstRow(sum + expected);
    long rows = Long.parseLong(requireNonNull(wanted.get(0)));
    if (!alike) {
      found.accept(
          new Gap(
              "every row",
              rows,
              held.isEmpty()
                  ? 0
                  : Long.parseLong(session.first("SELECT COUNT(*)" + actual).orElseThrow())));
    } else if (!wanted.equals(firstRow(sum + actual))) {
      List<Field> key = program.shape().shownKey().isEmpty() ? fields : program.shape().shownKey();
      String side =
          "SELECT "
              + digest
              + " AS d, "
              + digest(key)
              + " AS k, LEFT("
              + Field.shown(key, field -> "v." + field.sql())
              + ", 200) AS shown, ";
      String gaps =
          "SELECT MIN(shown), SUM(GREATEST(n, 0)), SUM(GREATEST(-n, 0)) FROM (SELECT k, MIN(shown) AS shown, SUM(side) AS n FROM ("
              + side
              + "1 AS side"
              + expected
              + " UNION ALL "
              + side
              + "-1"
              + actual
              + ") sides GROUP BY k, d HAVING SUM(side) <> 0) unequal GROUP BY k";
      session.withoutTimeout(
          () ->
              session.stream(
                  Sql.of(gaps),
                  row -> {
                    found.accept(new Gap(row.getString(1), row.getLong(2), row.getLong(3)));
                    return true;
                  }));
    }
    return rows;
  }

  private List<@Nullable String> firstRow(String sql) {
    List<@Nullable String> row = new ArrayList<>();
    session.withoutTimeout(() -> row.addAll(session.query(sql).get(0)));
    return row;
  }

  private String digest(List<Field> fields) {
    return Field.digest(fields.stream().map(this::fingerprint).toList());
  }

  private String fingerprint(Field field) {
    String value = "v." + field.sql();
    String collation = field.collation();
    if (collation != null) {
      value = "CONVERT(" + value + " USING " + collation.replaceFirst("_.*", "") + ")";
      value =
          program.loose() ? "WEIGHT_STRING(RTRIM(" + value + ") COLLATE " + collation + ")" : value;
    }
    return field.fingerprint(value);
  }
}
