package dev.sluice.views.run;

import static java.util.Objects.requireNonNull;

import dev.sluice.core.schema.Column;
import dev.sluice.database.Catalog;
import dev.sluice.database.Session;
import dev.sluice.views.dialect.ViewDialect;
import dev.sluice.views.dialect.ViewServer;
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
    server().asWritten();
    String expected = " FROM " + Program.materialized(program.proof()) + " v";
    String actual = " FROM " + session.name(program.shape().table()) + " v";
    List<Field> fields = program.shape().shown();
    boolean alike = held.containsAll(fields.stream().map(Field::name).toList());
    String digest = digest(fields);
    String sum = "SELECT COUNT(*), SUM(" + dialect().values().number(digest) + ")";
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
              + dialect().values().shown(key, this::column)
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
      server()
          .forEachRow(
              gaps,
              row ->
                  found.accept(
                      new Gap(
                          requireNonNull(row.get(0)),
                          Long.parseLong(requireNonNull(row.get(1))),
                          Long.parseLong(requireNonNull(row.get(2))))));
    }
    return rows;
  }

  private List<@Nullable String> firstRow(String sql) {
    List<@Nullable String> row = new ArrayList<>();
    session.withoutTimeout(() -> row.addAll(session.query(sql).get(0)));
    return row;
  }

  private String digest(List<Field> fields) {
    return dialect().values().resultDigest(fields, this::column, program.loose());
  }

  private String column(Field field) {
    return "v." + dialect().name(field);
  }

  private ViewDialect dialect() {
    return ViewDialect.of(session);
  }

  private ViewServer server() {
    return dialect().server(session);
  }
}
