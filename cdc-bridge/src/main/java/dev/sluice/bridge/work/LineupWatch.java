package dev.sluice.bridge.work;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import dev.sluice.bridge.sequence.Goal;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.core.pipeline.Edition;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.store.Servers;
import dev.sluice.planning.Planner;
import dev.sluice.planning.check.Lineup;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has the sequencer follow the pipeline's entries, as tables and streams come and go and rules are
 * applied.
 */
public final class LineupWatch implements Worker {
  private static final Logger LOG = LoggerFactory.getLogger(LineupWatch.class);
  private static final Duration TICK = Duration.ofSeconds(2);
  private static final int MOST_LOGGED = 20;

  private final Lineup lineup;
  private final Sequencer sequencer;
  private final Health health;
  private final Worker afterChange;
  private Pipeline running;

  /** Takes what is to be done once the entries have changed. */
  public LineupWatch(Lineup lineup, Sequencer sequencer, Health health, Worker afterChange) {
    this.lineup = lineup;
    this.sequencer = sequencer;
    this.health = health;
    this.afterChange = afterChange;
    this.running = lineup.get();
  }

  @Override
  public void run() throws InterruptedException {
    running.notes().stream().limit(MOST_LOGGED).forEach(note -> LOG.warn("{}", note));
    try (Servers servers = Connections.open(running)) {
      while (true) {
        try {
          follow(lineup.followFile(servers), servers);
          follow(lineup.followTables(servers), servers);
        } catch (DatabaseException e) {
          if (!e.lockedOut()) {
            throw e;
          }
        }
        Thread.sleep(TICK.toMillis());
      }
    }
  }

  private void follow(Pipeline next, Servers servers) throws InterruptedException {
    if (next.equals(running)) {
      return;
    }
    log(next);
    ViewLeftovers.retire(next, servers.store());

    Planner planner = new Planner(next, servers.source(), servers.store());
    Map<String, Plan> previous = new HashMap<>();
    BinlogPosition end = Goal.endOf(servers.source()).position();
    Set<List<Object>> unchanged =
        running.tables().stream().map(TableEntry::meaning).collect(toSet());
    for (TableEntry entry : next.tables()) {
      if (!unchanged.contains(entry.meaning())) {
        planner.previous(entry).ifPresent(plan -> previous.put(entry.name(), plan));
      }
    }
    sequencer.reline(
        next.tables(),
        table ->
            Optional.ofNullable(previous.get(table.target()))
                .ifPresentOrElse(plan -> sequencer.recall(table, plan), () -> table.beginAt(end)));
    if (!Objects.equals(next.maskKey(), running.maskKey())) {
      for (TableTrack table : sequencer.entries()) {
        if (!table.entry().rules().mask().isEmpty()) {
          sequencer.doubtColumns(table);
        }
      }
    }
    afterChange.run();
    health.runs(Edition.of(next));
    running = next;
  }

  private void log(Pipeline next) {
    if (!next.scans().equals(running.scans())) {
      LOG.info(
          "Scans now read at most {} rows a second, and slow down above {} running threads or {} s of replica lag.",
          next.scans().rowsPerSecond(),
          next.scans().threadsRunning(),
          next.scans().replicaLag().toSeconds());
    }
    Sets.difference(names(next), names(running)).forEach(name -> LOG.info("{}: starting", name));
    Sets.difference(names(running), names(next))
        .forEach(name -> LOG.info("{}: no longer followed; its rows stay in the target", name));
    next.notes().stream()
        .filter(note -> !running.notes().contains(note))
        .limit(MOST_LOGGED)
        .forEach(note -> LOG.warn("{}", note));
  }

  private static Set<String> names(Pipeline pipeline) {
    return pipeline.running().stream().map(TableEntry::name).collect(toSet());
  }
}
