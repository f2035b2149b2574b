package dev.sluice.scenarios.kit;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** A database whose own SELECT says what it holds. */
public interface Oracle {
  /** Connects as its administrator. */
  Connection connect();

  /** A query's rows, sorted, with a bar between columns. */
  default List<String> rows(String query) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      List<String> rows = new ArrayList<>();
      int width = result.getMetaData().getColumnCount();
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int i = 1; i <= width; i++) {
          row.add(result.getString(i));
        }
        rows.add(row.toString());
      }
      Collections.sort(rows);
      return rows;
    } catch (SQLException e) {
      throw new AssertionError(query + ": " + e.getMessage(), e);
    }
  }

  default String value(String query) {
    List<String> rows = rows(query);
    assertThat(rows).as(query).hasSize(1);
    return rows.get(0);
  }

  default void awaitRows(List<String> expected, String actual) {
    Wait.until(actual)
        .during(Duration.ofMillis(300))
        .untilAsserted(
            () -> {
              List<String> found = rows(actual);
              if (!found.equals(expected)) {
                throw new AssertionError(
                    found.size()
                        + " rows for "
                        + expected.size()
                        + "; missing "
                        + some(expected, found)
                        + "; unexpected "
                        + some(found, expected));
              }
            });
  }

  private static List<String> some(List<String> rows, List<String> without) {
    Set<String> others = new HashSet<>(without);
    return rows.stream()
        .filter(row -> !others.contains(row))
        .limit(3)
        .map(row -> row.substring(0, Math.min(row.length(), 700)))
        .toList();
  }
}
