package dev.sluice.benchmark;

import static com.google.common.base.Preconditions.checkState;

import dev.sluice.benchmark.contender.Contender;
import dev.sluice.benchmark.contender.Debezium;
import dev.sluice.benchmark.contender.Floor;
import dev.sluice.benchmark.contender.PeerJars;
import dev.sluice.benchmark.contender.Sluice;
import dev.sluice.benchmark.data.Load;
import dev.sluice.benchmark.data.Server;
import dev.sluice.benchmark.data.Table;
import dev.sluice.benchmark.data.Workload;
import dev.sluice.benchmark.measure.Latency;
import dev.sluice.benchmark.measure.Throughput;
import dev.sluice.benchmark.process.Folders;
import dev.sluice.benchmark.report.Figure;
import dev.sluice.benchmark.report.Results;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs each workload for each contender. They take turns, so a drifting machine favours none. */
final class Contest {
  private static final Figure<Throughput> RATE = new Figure<>("rows/s", 0, Throughput::rate);
  private static final Figure<Throughput> PEAK =
      new Figure<>("peak RSS MB", 0, run -> run.usage().peakMegabytes());
  private static final Figure<Latency> P50 = new Figure<>("p50 ms", 1, Latency::p50Millis);
  private static final Figure<Latency> P99 = new Figure<>("p99 ms", 1, Latency::p99Millis);

  private final Results<Throughput> throughputs =
      new Results<>(
          List.of(
              RATE,
              new Figure<>("first to last s", 1, Throughput::seconds),
              new Figure<>("start to last s", 1, Throughput::secondsFromStart),
              new Figure<>("CPU s", 1, run -> run.usage().cpuSeconds()),
              new Figure<>("database CPU s", 1, Throughput::databaseCpuSeconds),
              PEAK),
          List.of(
              new Results.Ratio<>(RATE, Contender.Name.DEBEZIUM),
              new Results.Ratio<>(RATE, Contender.Name.FLOOR),
              new Results.Ratio<>(PEAK, Contender.Name.DEBEZIUM)));
  private final Results<Latency> latencies =
      new Results<>(
          List.of(
              P50,
              P99,
              new Figure<>("CPU s", 1, run -> run.usage().cpuSeconds()),
              new Figure<>("peak RSS MB", 0, run -> run.usage().peakMegabytes())),
          List.of(
              new Results.Ratio<>(P50, Contender.Name.DEBEZIUM),
              new Results.Ratio<>(P99, Contender.Name.DEBEZIUM)));

  private final Server server;
  private final Path scratch;
  private final Set<Contender.Name> names;
  private final int runs;
  private final double scale;

  Contest(Server server, Path scratch, Set<Contender.Name> names, int runs, double scale) {
    this.server = server;
    this.scratch = scratch;
    this.names = names;
    this.runs = runs;
    this.scale = scale;
  }

  void run(Workload workload) throws Exception {
    Path home = scratch.resolve(workload.name());
    Map<Contender.Name, Contender> contenders = new LinkedHashMap<>();
    for (Contender.Name name : names) {
      contenders.put(name, contender(name, workload, home.resolve(name.name())));
    }
    if (workload == Workload.LATENCY) {
      contenders.remove(Contender.Name.FLOOR);
      measureLatency(workload, contenders);
    } else {
      measureThroughput(workload, contenders);
    }
    Folders.delete(home);
  }

  void printTables() {
    throughputs.printTable();
    latencies.printTable();
  }

  private Contender contender(Contender.Name name, Workload workload, Path home)
      throws IOException, InterruptedException {
    return switch (name) {
      case SLUICE -> new Sluice(server, List.of(workload.table()), home);
      case DEBEZIUM -> new Debezium(server, workload, PeerJars.fetch(scratch), home);
      case FLOOR -> new Floor(server, server.url(), workload.table(), home);
    };
  }

  private void measureThroughput(Workload workload, Map<Contender.Name, Contender> contenders)
      throws Exception {
    Table table = workload.table();
    boolean backlog = workload != Workload.COPY;
    server.startOver(List.of(table));
    if (backlog) {
      for (Contender contender : contenders.values()) {
        contender.bookmark();
      }
    }
    int size = workload.size(scale);
    Load load =
        workload == Workload.MIXED
            ? Load.mixed(server, table, size)
            : Load.inserts(server, table, size);
    for (int run = 0; run < runs; run++) {
      for (Map.Entry<Contender.Name, Contender> entry : contenders.entrySet()) {
        Contender contender = entry.getValue();
        server.emptyTarget(table);
        if (backlog) {
          contender.rewind();
        } else {
          contender.forget();
        }
        Throughput measured = Throughput.measure(server, contender, load);
        if (backlog && contender instanceof Sluice sluice) {

          checkState(
              !sluice.scannedSource(),
              "Sluice read the source table again, so this was no measure of its binlog path.");
        }
        throughputs.add(workload.title(scale), entry.getKey(), measured);
      }
    }
  }

  private void measureLatency(Workload workload, Map<Contender.Name, Contender> contenders)
      throws Exception {
    for (int run = 0; run < runs; run++) {
      for (Map.Entry<Contender.Name, Contender> entry : contenders.entrySet()) {
        server.startOver(List.of(workload.table()));
        entry.getValue().forget();
        latencies.add(
            workload.title(scale),
            entry.getKey(),
            Latency.measure(server, entry.getValue(), workload.table(), workload.size(scale)));
      }
    }
  }
}
