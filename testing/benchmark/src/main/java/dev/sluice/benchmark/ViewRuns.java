package dev.sluice.benchmark;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableList;
import dev.sluice.benchmark.contender.Flink;
import dev.sluice.benchmark.contender.Sluice;
import dev.sluice.benchmark.data.Rows;
import dev.sluice.benchmark.data.Server;
import dev.sluice.benchmark.process.Running;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * A backlog of orders into a joined view and into totals, by Sluice and by Flink CDC. Each is
 * measured once.
 */
record ViewRuns(Server server, Path home, double scale, boolean withFlink) {
  private static final int CUSTOMERS = 100_000;
  private static final int SINGLE_CHANGES = 100;

  /** A view, whose key is called id, and an aggregate that counts the orders in it. */
  private record View(String title, String select, String columns, String orders) {}

  private static final ImmutableList<View> VIEWS =
      ImmutableList.of(
          new View(
              "joined to 100,000 customers",
              "SELECT o.id, o.total, c.name FROM raw.orders o JOIN raw.customers c ON c.id = o.customer",
              "id INT, total DECIMAL(10,2), name VARCHAR(20)",
              "COUNT(*)"),
          new View(
              "summed into 100,000 groups",
              "SELECT customer AS id, COUNT(*) AS n, SUM(total) AS total FROM raw.orders GROUP BY customer",
              "id INT, n BIGINT, total DECIMAL(32,2)",
              "SUM(n)"));

  void run() throws Exception {
    System.out.printf(
        Locale.ROOT,
        "%n| %,d orders | by | rows/s | peak RSS | a single change, median |%n| --- | --- | --- | --- | --- |%n",
        orders());
    for (View view : VIEWS) {
      server.unlogged("CREATE OR REPLACE DATABASE raw; CREATE OR REPLACE DATABASE clean");
      server.unlogged(
          "CREATE TABLE raw.customers (id INT PRIMARY KEY, name VARCHAR(20)); CREATE TABLE raw.orders (id INT PRIMARY KEY, customer INT NOT NULL, total DECIMAL(10,2)); RESET MASTER");
      server.execute(
          "INSERT INTO customers SELECT seq, CONCAT('customer ', seq) FROM seq_0_to_"
              + (CUSTOMERS - 1)
              + "; INSERT INTO customers VALUES ("
              + last()
              + ", 'last')");
      Sluice sluice =
          new Sluice(server, List.of(), "  - {to: clean.v, select: \"" + view.select + "\"}", home);
      sluice.forget();
      try (Running running = sluice.start()) {
        sluice.awaitCalm(running);
      }
      for (int first = 0; first < orders(); first += 10_000) {
        server.execute(
            "INSERT INTO orders SELECT seq, seq * 7919 %% %d, seq %% 10000 / 100 FROM seq_%d_to_%d"
                .formatted(CUSTOMERS, first, Math.min(orders(), first + 10_000) - 1));
      }
      server.execute("INSERT INTO orders VALUES (%1$d, %1$d, 0)".formatted(last()));
      try (Running running = sluice.start()) {
        System.out.println(
            "| "
                + view.title
                + " | Sluice | "
                + clear(view, running)
                + " | "
                + latency(running)
                + " |");
      }
      if (withFlink) {
        try (Running running = flink(view)) {
          System.out.println("| " + view.title + " | Flink CDC | " + clear(view, running) + " | |");
        }
      }
    }
  }

  private Running flink(View view) throws IOException, InterruptedException {
    server.unlogged("CREATE OR REPLACE TABLE clean.v (" + view.columns + ", PRIMARY KEY (id))");
    String key = ", PRIMARY KEY (id) NOT ENFORCED";
    Flink flink = new Flink(server, Flink.Tuning.BACKLOG, home.resolve("flink"));
    flink.source("orders", "id INT, customer INT, total DECIMAL(10,2)" + key);
    flink.source("customers", "id INT, name STRING" + key);
    return flink.start("v", view.columns + key, view.select.replace("raw.", ""));
  }

  /** Times the view from its first row to its last, and then compares it with the SELECT. */
  private String clear(View view, Running running) throws Exception {
    try (Connection connection = server.connect()) {
      running.await(
          "a first row", () -> !Rows.column(connection, "SELECT 1 FROM clean.v LIMIT 1").isEmpty());
      Stopwatch clock = Stopwatch.createStarted();
      running.await(
          "the last order",
          () -> !Rows.column(connection, "SELECT 1 FROM clean.v WHERE id = " + last()).isEmpty());
      double[] seconds = new double[1];
      running.await(
          "every order",
          () -> {
            Thread.sleep(seconds[0] == 0 ? 0 : 200);
            seconds[0] = clock.elapsed().toNanos() / 1e9;
            return Rows.column(connection, "SELECT " + view.orders + " FROM clean.v")
                .equals(List.of(String.valueOf(orders() + 1)));
          });
      String sum =
          "SELECT SUM(CRC32(CONCAT_WS(',', "
              + view.columns.replaceAll(" [A-Z]+(\\(.*?\\))?", "")
              + "))) FROM ";
      running.await(
          "equal rows",
          () ->
              Rows.column(connection, sum + "clean.v")
                  .equals(Rows.column(connection, sum + "(" + view.select + ") v")));
      return String.format(
          Locale.ROOT, "%,.0f | %,.0f MB", orders() / seconds[0], running.usage().peakMegabytes());
    }
  }

  private String latency(Running running) throws Exception {
    long[] nanos = new long[SINGLE_CHANGES];
    try (Connection connection = server.connect();
        Statement writer = connection.createStatement()) {
      for (int i = 0; i < nanos.length; i++) {
        Thread.sleep(50 + i % 17);
        writer.execute("UPDATE raw.orders SET total = " + (i + 1) + " WHERE id = " + last());
        long start = System.nanoTime();
        while (Rows.column(
                connection,
                "SELECT 1 FROM clean.v WHERE id = " + last() + " AND total = " + (i + 1))
            .isEmpty()) {
          Thread.sleep(2);
        }
        nanos[i] = System.nanoTime() - start;
        running.requireHealthy();
      }
    }
    Arrays.sort(nanos);
    return nanos[nanos.length / 2] / 1_000_000 + " ms";
  }

  private int orders() {
    return (int) Math.round(1_000_000 * scale);
  }

  /** The id of the last order, and of its customer, who has no other. */
  private int last() {
    return orders() + CUSTOMERS;
  }
}
