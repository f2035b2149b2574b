package dev.sluice.benchmark.contender;

import dev.sluice.benchmark.data.Server;
import dev.sluice.benchmark.data.Workload;
import dev.sluice.benchmark.process.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Flink CDC on one table. It reads the binlog from its start or copies the table, so it keeps no
 * state.
 */
public record FlinkContender(Server server, Workload workload, Path home) implements Contender {
  @Override
  public Running start() throws IOException, InterruptedException {
    Flink.Tuning tuning =
        workload.isCopy()
            ? Flink.Tuning.COPY
            : workload == Workload.LATENCY ? Flink.Tuning.LATENCY : Flink.Tuning.BACKLOG;
    return new Flink(server, tuning, home).follow(workload.table());
  }

  /** Fetches its jars, which must not happen on the clock. */
  @Override
  public void forget() throws IOException, InterruptedException {
    var unused = PeerJars.fetch(Files.createDirectories(home), List.of("flink"));
  }

  @Override
  public void bookmark() throws IOException, InterruptedException {
    forget();
  }

  @Override
  public void rewind() {}

  @Override
  public void awaitStreaming(Running running) throws Exception {
    Marker.sendThrough(server, workload.table(), running);
  }
}
