package dev.sluice.bridge.work;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import dev.sluice.bridge.sequence.StartOver;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.ScanLimits;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.database.store.Servers;
import dev.sluice.planning.check.Lineup;
import java.time.Duration;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts the bridge over when a shard or a stream comes or goes. The other tables go on from the
 * last commit under the plans that they have, so they are not reconciled.
 */
public record LineupWatch(Pipeline running, Lineup lineup) implements Worker {
  private static final Logger LOG = LoggerFactory.getLogger(LineupWatch.class);
  private static final Duration TICK = Duration.ofSeconds(2);

  @Override
  public void run() throws InterruptedException {
    try (Servers servers = Servers.connect(running)) {
      while (true) {
        ScanLimits limits = lineup.get().scans();
        Pipeline now = lineup.refresh(servers);
        if (!now.scans().equals(limits)) {
          LOG.info(
              "Scans now read at most {} rows a second, and slow down above {} running threads or {} s of replica lag.",
              now.scans().rowsPerSecond(),
              now.scans().threadsRunning(),
              now.scans().replicaLag().toSeconds());
        }
        if (!now.tables().equals(running.tables())) {
          Sets.difference(names(now), names(running))
              .forEach(name -> LOG.info("{}: starting", name));
          Sets.difference(names(running), names(now))
              .forEach(
                  name -> LOG.info("{}: no longer followed; its rows stay in the target", name));
          throw new StartOver("other entries are to run");
        }
        Thread.sleep(TICK.toMillis());
      }
    }
  }

  private static Set<String> names(Pipeline pipeline) {
    return pipeline.tables().stream().map(TableEntry::name).collect(toSet());
  }
}
