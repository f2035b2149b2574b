package dev.sluice.benchmark.contender;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.benchmark.data.Shape;
import dev.sluice.benchmark.data.Table;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The least that any contender must do: one upsert for each changed key that has a row in the final
 * target, and one delete for each other, in JDBC batches. The rows are in memory before the first
 * is written.
 */
public final class FloorWriter {
  private static final int BATCH_KEYS = 4_096;
  private static final int CONNECTIONS = 2;

  private final String source;
  private final String target;
  private final Table table;
  private final List<Batch> batches = new ArrayList<>();
  private final AtomicInteger nextBatch = new AtomicInteger();

  private record Batch(List<String> deletes, List<Object[]> upserts) {}

  private FloorWriter(String source, String target, Table table) {
    this.source = source;
    this.target = target;
    this.table = table;
  }

  /**
   * Takes the source's URL, the target's, a table's name and a query for the changed keys. Stays
   * alive, so that its usage can be read.
   */
  public static void main(String[] arguments) throws Exception {

    FloorWriter writer =
        new FloorWriter(arguments[0], arguments[1], new Table(Shape.named(arguments[2])));
    writer.read(arguments[3]);
    for (int connection = 0; connection < CONNECTIONS; connection++) {
      new Thread(writer::write).start();
    }
    Thread.currentThread().join();
  }

  private void read(String changedKeys) throws SQLException {
    int width = table.shape().columns().size();
    try (Connection connection = connect(source, "reader");
        Statement statement = connection.createStatement()) {
      statement.setFetchSize(Integer.MIN_VALUE);
      ResultSet rows =
          statement.executeQuery(
              "SELECT e.*, k.id FROM (%s) k LEFT JOIN (%s) e USING (id) ORDER BY n"
                  .formatted(changedKeys, table.expected()));
      for (int number = 1; rows.next(); number++) {
        if (rows.getObject(1) == null) {
          Object key = rows.getObject(width + 1);
          batchOf(number).deletes.add(key instanceof String ? "'" + key + "'" : key.toString());
          continue;
        }
        Object[] row = new Object[width];
        for (int column = 0; column < width; column++) {
          row[column] = rows.getObject(column + 1);
        }
        batchOf(number).upserts.add(row);
      }
    }
  }

  private Batch batchOf(int number) {
    if (number / BATCH_KEYS == batches.size()) {
      batches.add(new Batch(new ArrayList<>(), new ArrayList<>()));
    }
    return batches.get(number / BATCH_KEYS);
  }

  private void write() {
    try (Connection connection = connect(target, "writer");
        Statement delete = connection.createStatement();
        PreparedStatement upsert = connection.prepareStatement(upsert())) {
      connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
      connection.setAutoCommit(false);
      for (int next = nextBatch.getAndIncrement();
          next < batches.size();
          next = nextBatch.getAndIncrement()) {
        Batch batch = batches.get(next);
        if (!batch.deletes.isEmpty()) {
          String keys = String.join(",", batch.deletes);
          delete.execute("DELETE FROM " + table.target() + " WHERE id IN (" + keys + ")");
        }
        for (Object[] row : batch.upserts) {
          for (int column = 0; column < row.length; column++) {
            upsert.setObject(column + 1, row[column]);
          }
          upsert.addBatch();
        }
        upsert.executeBatch();
        connection.commit();
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private String upsert() {
    List<String> names = table.shape().names();
    return "INSERT INTO %s VALUES (%s) ON %s %s"
        .formatted(
            table.target(),
            String.join(",", Collections.nCopies(names.size(), "?")),
            isPostgres(target) ? "CONFLICT (id) DO UPDATE SET" : "DUPLICATE KEY UPDATE",
            names.stream()
                .skip(1)
                .map(
                    name ->
                        name
                            + (isPostgres(target)
                                ? " = excluded." + name
                                : " = VALUES(" + name + ")"))
                .collect(joining(", ")));
  }

  private static boolean isPostgres(String url) {
    return url.startsWith("jdbc:postgresql:");
  }

  private static Connection connect(String url, String user) throws SQLException {
    return DriverManager.getConnection(
        url
            + (isPostgres(url)
                ? "?reWriteBatchedInserts=true"
                : "?rewriteBatchedStatements=true&sslMode=DISABLED"),
        user,
        requireNonNull(System.getenv("DB_PASSWORD")));
  }
}
