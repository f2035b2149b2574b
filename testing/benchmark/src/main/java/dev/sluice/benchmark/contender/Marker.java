package dev.sluice.benchmark.contender;

import dev.sluice.benchmark.data.Rows;
import dev.sluice.benchmark.data.Server;
import dev.sluice.benchmark.data.Table;
import dev.sluice.benchmark.process.Running;
import java.sql.Connection;

/** A row that comes and goes, to show that changes flow. Its key, 0, is in no workload. */
final class Marker {
  private Marker() {}

  static void sendThrough(Server server, Table table, Running running) throws Exception {
    String find = "SELECT id FROM " + table.target() + " WHERE id = '0'";
    try (Connection connection = server.connect()) {
      server.execute(table.insertKeyZero());
      running.await("the marker row", () -> !Rows.column(connection, find).isEmpty());
      server.execute("DELETE FROM " + table.source() + " WHERE id = '0'");
      running.await("the marker's delete", () -> Rows.column(connection, find).isEmpty());
    }
  }
}
