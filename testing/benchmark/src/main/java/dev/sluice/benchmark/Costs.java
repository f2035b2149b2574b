package dev.sluice.benchmark;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import dev.sluice.benchmark.contender.Sluice;
import dev.sluice.benchmark.data.Server;
import dev.sluice.benchmark.process.Running;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What each event costs the source, in rows that Sluice's account reads, on a table of two sizes.
 */
final class Costs {
  private static final int ROWS = 1_000_000;
  private static final int IDLE_TABLES = 1_000;
  private static final int IDLE_SECONDS = 40;
  private static final String ENTRY = "  - {from: raw.t, to: clean.t, keep: age >= 10}\naudit: off";
  private static final String WRITES =
      "UPDATE t SET age = (age + 7) % 100 WHERE id BETWEEN 100 AND 109";

  private interface Event {
    void happen(Sluice sluice) throws Exception;
  }

  private final Server server;
  private final Path home;
  private final int rows;
  private final Map<String, List<String>> results = new LinkedHashMap<>();

  Costs(Server server, Path home, double scale) {
    this.server = server;
    this.home = home;
    this.rows = Math.max(1_000, (int) (ROWS * scale));
  }

  void run() throws Exception {
    measureEvents(rows);
    measureEvents(10 * rows);
    System.out.printf(
        Locale.ROOT,
        "%n| source rows read | of %,d | of %,d |%n| --- | --- | --- |%n",
        rows,
        10 * rows);
    results.forEach(
        (event, figures) ->
            System.out.println("| " + event + " | " + String.join(" | ", figures) + " |"));
    System.out.printf("%n| measure | result |%n| --- | --- |%n");
    copy("(ENUM, INT)", "kind ENUM('x', 'y'), id INT, PRIMARY KEY (kind, id)", "1 + seq % 2, seq");
    copy("(a, b DESC)", "a INT, b INT, PRIMARY KEY (a, b DESC)", "seq % 2, seq");
    copy("(k(12))", "k VARCHAR(40), PRIMARY KEY (k(12))", "MD5(seq)");
    idle();
  }

  private Map<String, Event> events() {
    Map<String, Event> events = new LinkedHashMap<>();
    for (String ddl :
        List.of(
            "ALTER TABLE t ADD INDEX (age)",
            "ALTER TABLE t COMMENT 'people'",
            "OPTIMIZE TABLE t",
            "ALTER TABLE t ADD note VARCHAR(9)",
            "ALTER TABLE t MODIFY name VARCHAR(60)",
            "CREATE TABLE x LIKE t",
            "CREATE TABLE y (t INT)",
            "ALTER TABLE parent ADD INDEX (n)")) {
      events.put(
          "`" + ddl + "`, and ten rows written around it",
          sluice -> server.execute(String.join(";", WRITES, ddl, WRITES)));
    }
    events.put(
        "30 deletes of childless parents in 30 s",
        sluice -> {
          for (int id = 1; id <= 30; id++) {
            server.execute("DELETE FROM parent WHERE id = " + -id + "; DO SLEEP(1)");
          }
        });
    events.put(
        "the delete of a parent with ten children",
        sluice -> server.execute("DELETE FROM parent WHERE id = 50"));
    events.put(
        "a pause, with ten rows written in it",
        sluice -> {
          server.unlogged("UPDATE sluice.targets SET paused = TRUE; DO SLEEP(2)");
          server.execute(WRITES + "; DO SLEEP(1)");
          server.unlogged("UPDATE sluice.targets SET paused = FALSE");
        });
    return events;
  }

  private void measureEvents(int size) throws Exception {
    Sluice sluice =
        fresh(
            ENTRY,
            """
        CREATE TABLE parent (id INT PRIMARY KEY, n INT); INSERT INTO parent SELECT CAST(seq AS SIGNED) - 30, 0 FROM seq_0_to_%d;
        CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(40), age INT, parent INT, FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE);
        INSERT INTO t SELECT seq, CONCAT('user ', seq), seq * 37 %% 100, seq DIV 10 FROM seq_1_to_%d
        """
                .formatted(size / 10 + 30, size));
    long before = rowsRead();
    try (Running running = sluice.start()) {
      sluice.awaitCalm(running);
      note("the first copy", "%,d", rowsRead() - before);
      for (Map.Entry<String, Event> event : events().entrySet()) {
        before = rowsRead();
        event.getValue().happen(sluice);
        sluice.awaitCalm(running);
        note(event.getKey(), "%,d", rowsRead() - before);
      }
      long bytes =
          Long.parseLong(
              server.column("SELECT SUM(LENGTH(CONCAT(id, name, age, parent))) FROM raw.t").get(0));
      long sent = server.counter("BYTES_SENT", "reader", "writer");
      before = rowsRead();
      sluice.command("verify", "").awaitSuccess();
      note("`verify`", "%,d", rowsRead() - before);
      note(
          "`verify`: bytes received, to the source table's",
          "%.2f%%",
          100.0 * (server.counter("BYTES_SENT", "reader", "writer") - sent) / bytes);
    }
  }

  private void copy(String key, String columns, String values) throws Exception {
    Sluice sluice =
        fresh(
            "  - {from: raw.t, to: clean.t}\naudit: off",
            "CREATE TABLE t (%s); INSERT INTO t SELECT %s FROM seq_1_to_%d"
                .formatted(columns, values, rows));
    long before = rowsRead();
    try (Running running = sluice.start()) {
      sluice.awaitCalm(running);
      System.out.printf(
          Locale.ROOT,
          "| the first copy of %,d rows with the key `%s` | %,d rows read |%n",
          rows,
          key,
          rowsRead() - before);
      sluice.command("verify", "").awaitSuccess();
    }
  }

  void idle() throws Exception {
    Sluice sluice =
        fresh(
            IntStream.range(0, IDLE_TABLES)
                    .mapToObj(n -> "  - {from: raw.t#, to: clean.t#}\n".replace("#", "" + n))
                    .collect(joining())
                + "audit: off",
            IntStream.range(0, IDLE_TABLES)
                .mapToObj(
                    n ->
                        "CREATE TABLE t# (id INT PRIMARY KEY); INSERT INTO t# VALUES (1), (2)"
                            .replace("#", "" + n))
                .collect(joining(";")));
    String statements = "SELECT_COMMANDS + UPDATE_COMMANDS + OTHER_COMMANDS";
    try (Running running = sluice.start()) {
      sluice.awaitCalm(running);
      long before = server.counter(statements, "reader", "writer");
      Thread.sleep(IDLE_SECONDS * 1_000L);
      System.out.printf(
          Locale.ROOT,
          "| %,d idle tables | %.1f statements a second, on both servers together |%n",
          IDLE_TABLES,
          (server.counter(statements, "reader", "writer") - before) / (double) IDLE_SECONDS);
      before = server.counter("TOTAL_CONNECTIONS", "reader", "writer");
      server.execute(
          "CREATE TABLE other (id INT); SET binlog_format = 'STATEMENT'; INSERT INTO other VALUES (1)");
      sluice.awaitCalm(running);
      System.out.printf(
          "| a write that is logged as a statement, and so has them all compared | %d new connections |%n",
          server.counter("TOTAL_CONNECTIONS", "reader", "writer") - before);
    }
  }

  private Sluice fresh(String entries, String tables) throws IOException {
    server.unlogged(
        "SET foreign_key_checks = 0; CREATE OR REPLACE DATABASE raw; CREATE OR REPLACE DATABASE clean; RESET MASTER; USE raw; "
            + tables);
    Sluice sluice = new Sluice(server, List.of(), entries, home);
    sluice.forget();
    return sluice;
  }

  private long rowsRead() throws SQLException {
    return server.counter("ROWS_READ", "reader");
  }

  @FormatMethod
  private void note(String event, @FormatString String format, Object... figure) {
    results
        .computeIfAbsent(event, any -> new ArrayList<>())
        .add(String.format(Locale.ROOT, format, figure));
  }
}
