package dev.sluice.benchmark;

import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.FormatMethod;
import dev.sluice.benchmark.contender.Sluice;
import dev.sluice.benchmark.data.Load;
import dev.sluice.benchmark.data.Server;
import dev.sluice.benchmark.data.Shape;
import dev.sluice.benchmark.data.Table;
import dev.sluice.benchmark.measure.Finish;
import dev.sluice.benchmark.process.Child;
import dev.sluice.benchmark.process.Running;
import dev.sluice.benchmark.process.Usage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What is asked of Sluice alone: how it scales, starts and idles. Each is measured once. */
final class Extras {
  private static final int ROWS = 500_000;
  private static final int MANY_TABLES = 1_000;

  private static final ImmutableList<Duration> IDLE_FROM =
      ImmutableList.of(Duration.ofSeconds(10), Duration.ofSeconds(90));
  private static final Duration IDLE = Duration.ofSeconds(20);
  private static final String VERIFY_HEAP = "-Xmx96m";
  private static final Pattern AFTER_COLLECTION = Pattern.compile("M->(\\d+)M");
  private static final Table USERS = new Table(Shape.USERS);

  private final Server server;
  private final Path home;
  private final double scale;

  Extras(Server server, Path home, double scale) {
    this.server = server;
    this.home = home;
    this.scale = scale;
  }

  void run() throws Exception {
    printHeading();
    startAndIdle();
    for (int rows : List.of(scaled(ROWS), scaled(ROWS * 10))) {
      Sluice sluice = fresh(List.of(USERS));
      copy(sluice, List.of(USERS), rows);
      verify(sluice, rows);
    }
  }

  /** One pattern follows them all, and Sluice creates their targets. */
  void newTables() throws Exception {
    printHeading();
    List<Table> tables =
        IntStream.range(0, MANY_TABLES)
            .mapToObj(number -> new Table("t_" + number, Shape.USERS))
            .toList();
    server.startOver(tables);
    server.unlogged("CREATE OR REPLACE DATABASE clean");
    Sluice sluice = new Sluice(server, List.of(new Table("*", Shape.USERS)), home);
    sluice.forget();
    copy(sluice, tables, scaled(ROWS / MANY_TABLES));
  }

  private void startAndIdle() throws Exception {
    Sluice sluice = fresh(List.of(USERS));
    long start = System.nanoTime();
    try (Running running = sluice.start()) {
      running.awaitOutput("Ready");
      print("first start to `Ready`", text("%.1f s", secondsSince(start)));
      sluice.awaitStreaming(running);
    }
    start = System.nanoTime();
    try (Running running = sluice.start()) {
      running.awaitOutput("Ready");
      print("restart to `Ready`", text("%.1f s", secondsSince(start)));
      long ready = System.nanoTime();
      for (Duration from : IDLE_FROM) {
        TimeUnit.NANOSECONDS.sleep(ready + from.toNanos() - System.nanoTime());
        double before = running.usage().cpuSeconds();
        Thread.sleep(IDLE.toMillis());
        Usage after = running.usage();
        running.requireHealthy();
        print(
            text("idle for %d s, from %d s after `Ready`", IDLE.toSeconds(), from.toSeconds()),
            text(
                "%.1f%% of a core; RSS %,.0f MB",
                100 * (after.cpuSeconds() - before) / IDLE.toSeconds(), after.megabytes()));
      }
    }
  }

  private void copy(Sluice sluice, List<Table> tables, int rowsEach) throws Exception {
    List<Load> loads = tables.stream().map(table -> Load.inserts(server, table, rowsEach)).toList();
    long start = System.nanoTime();
    try (Running running = sluice.start(logCollections())) {
      running.awaitOutput("Ready");
      long ready = System.nanoTime();
      Finish finish = Finish.await(server, running, loads);
      print(
          text("first copy, %d x %,d rows", tables.size(), rowsEach),
          text(
              "start to `Ready` %.1f s; `Ready` to last %.1f s; start to last %.1f s; CPU %.1f s; peak RSS %,.0f MB; most heap after a collection %,d MB",
              (ready - start) / 1e9,
              finish.secondsSince(ready),
              finish.secondsSince(start),
              finish.usage().cpuSeconds(),
              finish.usage().peakMegabytes(),
              mostHeap()));
    }
  }

  private void verify(Sluice sluice, int rows) throws Exception {
    long start = System.nanoTime();
    Child verify = sluice.command("verify", VERIFY_HEAP);
    double peak = 0;
    while (verify.isAlive()) {
      peak = Math.max(peak, Usage.of(verify.family()).peakMegabytes());
      Thread.sleep(50);
    }
    double seconds = secondsSince(start);
    verify.awaitSuccess();
    print(
        text("`verify` of %,d rows with `%s`", rows, VERIFY_HEAP),
        text(
            "%.1f s for the whole process; %,.0f rows/s; peak RSS %,.0f MB",
            seconds, rows / seconds, peak));
  }

  private Sluice fresh(List<Table> tables) throws IOException {
    server.startOver(tables);
    Sluice sluice = new Sluice(server, tables, home);
    sluice.forget();
    return sluice;
  }

  private String logCollections() {
    return "-Xlog:gc:file=" + home.resolve("gc.log") + "::filecount=0";
  }

  private int mostHeap() throws IOException {
    return AFTER_COLLECTION
        .matcher(Files.readString(home.resolve("gc.log")))
        .results()
        .mapToInt(collection -> Integer.parseInt(collection.group(1)))
        .max()
        .orElse(0);
  }

  private int scaled(int rows) {
    return Math.max(10, (int) Math.round(rows * scale));
  }

  private static double secondsSince(long nanos) {
    return (System.nanoTime() - nanos) / 1e9;
  }

  @FormatMethod
  private static String text(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }

  private static void printHeading() {
    System.out.printf("%n| Sluice alone, one run each | result |%n| --- | --- |%n");
  }

  private static void print(String measure, String result) {
    System.out.println("| " + measure + " | " + result + " |");
  }
}
