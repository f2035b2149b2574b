package dev.sluice.benchmark.measure;

import dev.sluice.benchmark.contender.Contender;
import dev.sluice.benchmark.data.Load;
import dev.sluice.benchmark.data.Rows;
import dev.sluice.benchmark.data.Server;
import dev.sluice.benchmark.process.Running;
import dev.sluice.benchmark.process.Usage;
import java.sql.Connection;
import java.util.List;

/**
 * One run over a backlog or a first copy.
 *
 * @param seconds from the first clean row to the last
 * @param secondsFromStart from the start of the JVMs to the last clean row
 * @param usage by the contender, from its start to the last clean row
 * @param databaseCpuSeconds by the database, over the same time
 */
public record Throughput(
    int changes, double seconds, double secondsFromStart, Usage usage, double databaseCpuSeconds) {
  public static Throughput measure(Server server, Contender contender, Load load) throws Exception {
    String anyRow =
        "SELECT id FROM " + load.table().target() + " WHERE " + load.firstChange() + " LIMIT 1";
    double databaseCpu = server.cpuSeconds();
    long start = System.nanoTime();
    try (Connection connection = server.connect();
        Running running = contender.start()) {
      running.await("the first row", () -> !Rows.column(connection, anyRow).isEmpty());
      long first = System.nanoTime();
      Finish finish = Finish.await(server, running, List.of(load));
      return new Throughput(
          load.changes(),
          finish.secondsSince(first),
          finish.secondsSince(start),
          finish.usage(),
          finish.databaseCpuSeconds() - databaseCpu);
    }
  }

  public double rate() {
    return changes / seconds;
  }
}
