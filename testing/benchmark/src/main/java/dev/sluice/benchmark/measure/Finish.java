package dev.sluice.benchmark.measure;

import dev.sluice.benchmark.data.Load;
import dev.sluice.benchmark.data.Rows;
import dev.sluice.benchmark.data.Server;
import dev.sluice.benchmark.data.Table;
import dev.sluice.benchmark.process.Running;
import dev.sluice.benchmark.process.Usage;
import java.sql.Connection;
import java.util.List;

/**
 * The moment at which the targets became right, and what had been used by then.
 *
 * <p>Only the keys that were changed last are watched. That is a guess, so the whole tables are
 * then compared in a snapshot of that moment: a clock that stopped early fails the run.
 */
public record Finish(long nanos, Usage usage, double databaseCpuSeconds) {
  public static Finish await(Server server, Running running, List<Load> loads) throws Exception {
    try (Connection connection = server.connect()) {
      for (Load load : loads) {
        awaitLastKeys(connection, running, load);
      }
      try (Proof proof = new Proof(connection)) {
        Finish finish = new Finish(System.nanoTime(), running.usage(), server.cpuSeconds());
        running.requireHealthy();
        for (Load load : loads) {
          proof.require(load.table(), running);
        }
        return finish;
      }
    }
  }

  public double secondsSince(long startNanos) {
    return (nanos - startNanos) / 1e9;
  }

  private static void awaitLastKeys(Connection connection, Running running, Load load)
      throws Exception {
    Table table = load.table();
    String watched = "id IN (" + String.join(",", load.lastKeys()) + ")";
    List<String> kept = Rows.column(connection, table.expected() + " AND " + watched);
    // Until the end is near, each poll is one look-up by key.
    for (String key : load.lastKeys()) {
      if (!Rows.column(connection, table.expected() + " AND id = " + key).isEmpty()) {
        String arrived = Proof.countEqual(table, "id = " + key);
        running.await("the last row", () -> Rows.column(connection, arrived).equals(List.of("1")));
        break;
      }
    }
    List<String> all = List.of(Integer.toString(kept.size()));
    String present = "SELECT COUNT(*) FROM " + table.target() + " WHERE " + watched;
    String equal = Proof.countEqual(table, watched);
    running.await(
        "the last changes",
        () ->
            Rows.column(connection, present).equals(all)
                && Rows.column(connection, equal).equals(all));
  }
}
