package dev.sluice.benchmark;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import dev.sluice.benchmark.contender.Sluice;
import dev.sluice.benchmark.data.Load;
import dev.sluice.benchmark.data.Server;
import dev.sluice.benchmark.data.Shape;
import dev.sluice.benchmark.data.Table;
import dev.sluice.benchmark.data.Workload;
import dev.sluice.benchmark.process.Running;
import dev.sluice.benchmark.sink.OpenSearchServer;
import dev.sluice.benchmark.sink.RedisServer;
import dev.sluice.benchmark.sink.SinkServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A backlog of inserts into OpenSearch and Redis, by Sluice and by plain bulk writes. Each is
 * measured once.
 */
record SinkRuns(Server server, Path home, double scale) {
  private static final Table USERS = new Table(Shape.USERS);

  /** The stores, as {@code --sinks} names them. */
  enum Store {
    OPENSEARCH,
    REDIS
  }

  void run(List<Store> stores) throws Exception {
    System.out.printf(
        Locale.ROOT,
        "%n| backlog of %,d inserts into | plain, rows/s | Sluice, rows/s | Sluice to plain |%n| --- | --- | --- | --- |%n",
        rows());
    for (Store store : stores) {
      Path folder = home.resolve(store.name());
      try (SinkServer sink =
          store == Store.REDIS ? new RedisServer(folder) : new OpenSearchServer(folder)) {
        server.startOver(List.of(USERS));
        Sluice sluice =
            new Sluice(
                server,
                List.of(),
                "  - {from: %s, to: \"%s\", keep: age >= 10}\n%s"
                    .formatted(USERS.source(), sink.to(), sink.section()),
                folder);
        sluice.forget();
        try (Running running = sluice.start()) {
          sluice.awaitCalm(running);
        }
        var unused = Load.inserts(server, USERS, rows());
        List<SinkServer.User> users = kept();
        // The first round only warms the server and the client.
        double plain = Math.min(writePlainly(sink, users), writePlainly(sink, users));
        sink.empty();
        // Sluice would answer the emptied store by comparing it with its mirror.
        server.unlogged("DELETE FROM sluice.deliveries");
        double own = clear(sluice, sink, users);
        System.out.printf(
            Locale.ROOT,
            "| %s | %,.0f | %,.0f | %.2fx |%n",
            sink.to(),
            users.size() / plain,
            users.size() / own,
            plain / own);
      }
    }
  }

  private static double writePlainly(SinkServer sink, List<SinkServer.User> users)
      throws Exception {
    sink.empty();
    Stopwatch clock = Stopwatch.createStarted();
    sink.write(users);
    return clock.elapsed().toNanos() / 1e9;
  }

  /** The seconds from the first row to the last. The store must then pass verify. */
  private static double clear(Sluice sluice, SinkServer sink, List<SinkServer.User> users)
      throws Exception {
    try (Running running = sluice.start()) {
      running.await("the first row", () -> sink.has(users.get(0).id()));
      Stopwatch clock = Stopwatch.createStarted();
      running.await("the last row", () -> sink.has(Iterables.getLast(users).id()));
      double seconds = clock.elapsed().toNanos() / 1e9;
      sluice.command("verify", "").awaitSuccess();
      return seconds;
    }
  }

  private List<SinkServer.User> kept() throws SQLException {
    List<SinkServer.User> users = new ArrayList<>();
    try (Connection connection = server.connect();
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(USERS.expected() + " ORDER BY id")) {
      while (row.next()) {
        users.add(new SinkServer.User(row.getInt(1), row.getString(2), row.getInt(3)));
      }
    }
    return users;
  }

  private int rows() {
    return Workload.INSERTS.size(scale);
  }
}
