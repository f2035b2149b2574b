package dev.sluice.benchmark;

import static com.google.common.base.Preconditions.checkState;

import dev.sluice.benchmark.contender.Contender;
import dev.sluice.benchmark.contender.Debezium;
import dev.sluice.benchmark.contender.FlinkContender;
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
import java.nio.file.Path;
import java.time.Duration;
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
  private static final Figure<Latency> CPU =
      new Figure<>("CPU s", 1, run -> run.usage().cpuSeconds());
  private static final Duration DISTANCE = Duration.ofMillis(10);

  private final Results<Throughput> throughputs =
      new Results<>(
          List.of(
              RATE,
              new Figure<>("start to first s", 1, run -> run.secondsFromStart() - run.seconds()),
              new Figure<>("start to last s", 1, Throughput::secondsFromStart),
              new Figure<>("CPU s", 1, run -> run.usage().cpuSeconds()),
              new Figure<>("database CPU s", 1, Throughput::databaseCpuSeconds),
              PEAK),
          List.of(
              new Results.Ratio<>(RATE, Contender.Name.FLINK),
              new Results.Ratio<>(RATE, Contender.Name.DEBEZIUM),
              new Results.Ratio<>(RATE, Contender.Name.FLOOR)));
  private final Results<Latency> latencies =
      new Results<>(
          List.of(
              P50,
              new Figure<>("p99 ms", 1, Latency::p99Millis),
              CPU,
              new Figure<>("peak RSS MB", 0, run -> run.usage().peakMegabytes())),
          List.of(
              new Results.Ratio<>(P50, Contender.Name.DEBEZIUM),
              new Results.Ratio<>(CPU, Contender.Name.DEBEZIUM)));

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
    Server source = workload == Workload.DISTANT ? server.away(DISTANCE) : server;
    Map<Contender.Name, Contender> contenders = new LinkedHashMap<>();
    for (Contender.Name name : names) {
      Path own = home.resolve(name.name());
      switch (name) {
        case SLUICE -> contenders.put(name, new Sluice(source, List.of(workload.table()), own));
        case FLINK -> contenders.put(name, new FlinkContender(source, workload, own));
        case DEBEZIUM ->
            contenders.put(name, new Debezium(source, workload, PeerJars.fetch(scratch), own));
        case FLOOR -> {
          // It joins once there is a load for it to write.
        }
      }
    }
    if (workload == Workload.LATENCY) {
      measureLatency(workload, contenders);
    } else {
      measureThroughput(workload, contenders, home);
    }
    Folders.delete(home);
  }

  void printTables() {
    throughputs.printTable();
    latencies.printTable();
  }

  private void measureThroughput(
      Workload workload, Map<Contender.Name, Contender> contenders, Path home) throws Exception {
    Table table = workload.table();
    boolean backlog = !workload.isCopy();
    server.startOver(List.of(table));
    if (backlog) {
      for (Contender contender : contenders.values()) {
        contender.bookmark();
      }
    }
    Load load = workload.write(server, scale);
    if (names.contains(Contender.Name.FLOOR)) {
      contenders.put(
          Contender.Name.FLOOR, new Floor(server, server.url(), load, home.resolve("floor")));
    }
    for (int run = 0; run < runs; run++) {
      for (Map.Entry<Contender.Name, Contender> entry : contenders.entrySet()) {
        Contender contender = entry.getValue();
        server.resetTarget(table);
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
