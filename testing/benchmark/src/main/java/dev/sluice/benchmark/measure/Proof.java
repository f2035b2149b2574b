package dev.sluice.benchmark.measure;

import static java.util.stream.Collectors.joining;

import dev.sluice.benchmark.data.Rows;
import dev.sluice.benchmark.data.Table;
import dev.sluice.benchmark.process.Running;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** Compares targets with the database's own SELECT, as they were when this was constructed. */
final class Proof implements AutoCloseable {
  private final Connection connection;

  Proof(Connection connection) throws SQLException {
    this.connection = connection;
    run("START TRANSACTION WITH CONSISTENT SNAPSHOT");
  }

  /** Counts the rows of a target that equal, byte for byte, the row that the rules give. */
  static String countEqual(Table table, String condition) {
    return "SELECT COUNT(*) FROM (%s) e JOIN %s t USING (id) WHERE %s AND %s"
        .formatted(
            table.expected(),
            table.target(),
            condition,
            table.shape().names().stream()
                .skip(1)
                .map(name -> "BINARY e." + name + " <=> BINARY t." + name)
                .collect(joining(" AND ")));
  }

  void require(Table table, Running running) throws SQLException, IOException {
    long expected = count("SELECT COUNT(*) FROM (" + table.expected() + ") e");
    long present = count("SELECT COUNT(*) FROM " + table.target());
    long equal = count(countEqual(table, "TRUE"));
    if (present != expected || equal != expected) {
      throw running.failed(
          "%s is WRONG: the rules give %d rows, it has %d, and %d of them are right."
              .formatted(table.target(), expected, present, equal));
    }
  }

  @Override
  public void close() throws SQLException {
    run("COMMIT");
  }

  private long count(String query) throws SQLException {
    return Long.parseLong(Rows.column(connection, query).get(0));
  }

  private void run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
