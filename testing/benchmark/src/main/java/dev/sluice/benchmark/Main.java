package dev.sluice.benchmark;

import com.google.common.base.Stopwatch;
import dev.sluice.benchmark.contender.Contender;
import dev.sluice.benchmark.contender.Debezium;
import dev.sluice.benchmark.contender.PeerJars;
import dev.sluice.benchmark.contender.Sluice;
import dev.sluice.benchmark.data.Server;
import dev.sluice.benchmark.data.Workload;
import dev.sluice.benchmark.process.Folders;
import dev.sluice.benchmark.report.Machine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code bin/benchmark}. */
@Command(
    name = "bin/benchmark",
    description =
        "Measures Sluice beside Flink CDC, Debezium and plain JDBC on a private MariaDB, and prints Markdown.",
    footer = "%nSLUICE names another bin/sluice to measure. SLUICE_JAVA_OPTS is passed on to it.",
    sortOptions = false)
public final class Main implements Callable<Integer> {
  @Option(
      names = "--only",
      split = ",",
      paramLabel = "NAME",
      description = "Some of sluice, flink, debezium and floor. Default: all.")
  private List<Contender.Name> only = new ArrayList<>();

  @Option(
      names = "--workloads",
      split = ",",
      paramLabel = "NAME",
      description =
          "Some of inserts, mixed, updates, text, wide, copy, distant and latency. Default: all, or none with a later option.")
  private List<Workload> workloads = new ArrayList<>();

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "Runs of each contender on each workload. Default: ${DEFAULT-VALUE}.")
  private int runs = 1;

  @Option(
      names = "--scale",
      paramLabel = "X",
      description = "Multiplies every size. Default: ${DEFAULT-VALUE}.")
  private double scale = 1;

  @Option(names = "--extras", description = "Measure Sluice's start, idling, growth and verify.")
  private boolean extras;

  @Option(
      names = "--many-tables",
      description = "Measure the start, the first copy and the idling of 1,000 tables.")
  private boolean manyTables;

  @Option(
      names = "--costs",
      description = "Count the source rows that Sluice reads for each kind of event.")
  private boolean costs;

  @Option(
      names = "--disturbances",
      description = "Time one table's rows while another is locked, altered or refused.")
  private boolean disturbances;

  @Option(
      names = "--views",
      description =
          "Time a joined view and one of totals, beside Flink CDC unless --only is given.")
  private boolean views;

  @Option(
      names = "--postgresql",
      description = "Time two backlogs into PostgreSQL, beside the floor and Flink CDC.")
  private boolean postgresql;

  @Option(
      names = "--workers",
      description = "Count the CPU for each row on a Storm cluster of 1, 2 and 4 workers.")
  private boolean workers;

  @Option(
      names = "--sinks",
      split = ",",
      paramLabel = "NAME",
      description = "Time some of opensearch and redis as targets, beside plain bulk writes.")
  private List<SinkRuns.Store> sinks = new ArrayList<>();

  @SuppressWarnings("UnusedVariable") // Read by picocli.
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  private boolean help;

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Main()).setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    if (runs < 1 || !(scale > 0)) {
      System.err.println("--runs and --scale must be above 0.");
      return CommandLine.ExitCode.USAGE;
    }
    Stopwatch whole = Stopwatch.createStarted();
    Set<Contender.Name> names =
        only.isEmpty() ? EnumSet.allOf(Contender.Name.class) : EnumSet.copyOf(only);
    List<Workload> chosen =
        workloads.isEmpty()
                && !extras
                && !manyTables
                && !views
                && !postgresql
                && !workers
                && sinks.isEmpty()
                && !costs
                && !disturbances
            ? List.of(Workload.values())
            : workloads;
    Path scratch = Folders.scratch();
    // The server is killed with its folder as the JVM ends.
    Server server = new Server(scratch.resolve("database"));
    printSetUp(server, scratch, !chosen.isEmpty() && names.contains(Contender.Name.DEBEZIUM));
    Contest contest = new Contest(server, scratch, names, runs, scale);
    int failures = 0;
    for (Workload workload : chosen) {
      try {
        contest.run(workload);
      } catch (IllegalStateException e) {
        // The other workloads still count, and the exit status tells.
        failures++;
        System.out.println("- FAILED: " + workload.title(scale));
        e.printStackTrace();
      }
    }
    contest.printTables();
    if (extras) {
      new Extras(server, scratch.resolve("extras"), scale).run();
    }
    if (manyTables) {
      new Extras(server, scratch.resolve("many"), scale).newTables();
      new Costs(server, scratch.resolve("idle"), scale).idle();
    }
    if (views) {
      new ViewRuns(server, scratch.resolve("views"), scale, only.isEmpty()).run();
    }
    if (postgresql) {
      PostgresContest.run(server, scratch.resolve("postgresql"), runs, scale);
    }
    if (!sinks.isEmpty()) {
      new SinkRuns(server, scratch.resolve("sinks"), scale).run(sinks);
    }
    if (workers) {
      Workers.run(server, scratch.resolve("workers"), scale);
    }
    if (costs) {
      new Costs(server, scratch.resolve("costs"), scale).run();
    }
    if (disturbances) {
      Disturbances.run(server, scratch.resolve("disturbances"));
    }
    System.out.printf(
        "%n%s It all took %,d s.%n",
        failures == 0
            ? (chosen.isEmpty()
                ? "No run failed."
                : "Every workload's target equalled the database's own SELECT.")
            : failures + " workload(s) FAILED.",
        whole.elapsed().toSeconds());
    return failures == 0 ? CommandLine.ExitCode.OK : CommandLine.ExitCode.SOFTWARE;
  }

  private static void printSetUp(Server server, Path scratch, boolean withPeer) throws Exception {
    System.out.println("- Machine: " + Machine.describe(scratch));
    System.out.println(
        "- Database: "
            + server.column("SELECT VERSION()").get(0)
            + " with `"
            + String.join(" ", Server.OPTIONS)
            + "`");
    System.out.println(
        "- Sluice: "
            + Sluice.version(scratch)
            + (Sluice.javaOptions().isBlank() ? "" : " with `" + Sluice.javaOptions() + "`"));
    if (withPeer) {
      System.out.printf(
          "- Debezium: %s; broker `%s`, worker `%s`%n",
          PeerJars.fetch(scratch).versions(), Debezium.BROKER_HEAP, Debezium.WORKER_HEAP);
    }
    System.out.println();
  }
}
