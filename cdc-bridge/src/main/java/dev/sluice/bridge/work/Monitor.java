package dev.sluice.bridge.work;

import dev.sluice.bridge.sequence.Goal;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.StartOver;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.database.Session;
import dev.sluice.database.source.ServerIdentity;
import dev.sluice.database.store.Checkpoints;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import dev.sluice.lanes.LogReader;
import dev.sluice.lanes.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Measures the lag, and notices a stalled Canal, stuck lanes, lost records and another server. */
public final class Monitor implements Worker {
  private static final Duration TICK = Duration.ofMillis(500);
  private static final Duration CHECK_FIT_AFTER = Duration.ofSeconds(5);
  private static final Duration STUCK_AFTER = Duration.ofSeconds(30);
  private static final int IDENTITY_TICKS = 20;
  private static final int LOW_DISK_TICKS = 8;

  private final Pipeline pipeline;
  private final Sequencer sequencer;
  private final LogReader kafka;
  private final Health health;
  private final SourceWatch source;
  private final SilenceWatch silence;

  /** The two servers that the session began on. */
  private final List<String> identities;

  private long lowTicks;

  /** Where a stall last made the bridge start over; it outlives the session. */
  private final AtomicReference<@Nullable BinlogPosition> reopenedAt;

  private final LagMeter lag = new LagMeter();
  private final StallWatch stalls = new StallWatch();
  private final Mark[] lastApplied;
  private final Instant[] movedAt;

  public Monitor(
      Pipeline pipeline,
      Sequencer sequencer,
      LogReader kafka,
      Health health,
      SourceWatch source,
      SilenceWatch silence,
      List<String> identities,
      AtomicReference<@Nullable BinlogPosition> reopenedAt) {
    this.reopenedAt = reopenedAt;
    this.pipeline = pipeline;
    this.sequencer = sequencer;
    this.kafka = kafka;
    this.health = health;
    this.source = source;
    this.silence = silence;
    this.identities = identities;
    this.lastApplied = new Mark[pipeline.lanes()];
    this.movedAt = new Instant[pipeline.lanes()];
    Arrays.fill(lastApplied, Mark.NONE);
    Arrays.fill(movedAt, Instant.now());
  }

  @Override
  public void run() throws InterruptedException {
    try (Servers servers = Servers.connect(pipeline)) {
      LaneFit fit = new LaneFit(new Topics(pipeline.name()), kafka, servers.store());
      requireSame(servers);
      Instant nextFitCheck = Instant.now();
      for (long tick = 1; ; tick++) {
        BinlogPosition read = sequencer.head().position();
        Goal end = Goal.endOf(servers.source());
        boolean stalled = stalls.stalled(end, sequencer.head());
        requireSameBinlog(read, end, stalled);
        List<Mark> published = sequencer.published();
        List<Checkpoints.Row> applied = servers.store().checkpoints().all(pipeline.name());
        if (!LaneFit.sameEpoch(published, applied)) {
          throw new StartOver("the target's checkpoints were replaced");
        }
        Duration stuck = stuckFor(published, applied);
        health.measured(
            trouble(stalled, applied, stuck),
            lag.measure(end, sequencer, applied) + source.secondsBehind(),
            Backlog.between(published, applied));
        if (stuck.compareTo(CHECK_FIT_AFTER) > 0 && Instant.now().isAfter(nextFitCheck)) {
          Optional<String> misfit = fit.whileRunning(published);
          if (misfit.isPresent()) {
            throw new StartOver(misfit.get());
          }
          nextFitCheck = Instant.now().plus(CHECK_FIT_AFTER);
        }
        if (tick % IDENTITY_TICKS == 0) {
          // After a failover the old server may live on, and keep the connections that it has.
          try (Servers fresh = Servers.connect(pipeline)) {
            requireSame(fresh);
          }
        }
        Thread.sleep(TICK.toMillis());
      }
    }
  }

  /**
   * When its binlog is reset, MySQL leaves a reader on the deleted file, with heartbeats. Opening
   * the feed again shows that. A stall is answered so only once at one place, because a huge
   * transaction on another table looks the same, and would otherwise never be read to its end.
   */
  private void requireSameBinlog(@Nullable BinlogPosition read, Goal end, boolean stalled) {
    if (read == null) {
      return;
    }
    boolean shrank = !end.position().reached(read);
    boolean starved = stalled && sequencer.head().isStarved();
    if (shrank || (starved && !read.equals(reopenedAt.getAndSet(read)))) {
      throw new StartOver("the source's binlog may have been replaced");
    }
  }

  private void requireSame(Servers servers) {
    if (!identities(servers.source(), servers.store()).equals(identities)) {
      throw new StartOver("another server answers at the source's or the target's address");
    }
  }

  public static List<String> identities(Session source, Store store) {
    return List.of(ServerIdentity.of(source), ServerIdentity.of(store.session()));
  }

  /** The longest that any lane has had records waiting without applying one. */
  private Duration stuckFor(List<Mark> published, List<Checkpoints.Row> applied) {
    Instant now = Instant.now();
    for (int lane = 0; lane < published.size(); lane++) {
      Mark mark = applied.get(lane).mark();
      if (!mark.equals(lastApplied[lane]) || mark.compareTo(published.get(lane)) >= 0) {
        movedAt[lane] = now;
      }
      lastApplied[lane] = mark;
    }
    return Duration.between(Collections.min(Arrays.asList(movedAt)), now);
  }

  private String trouble(boolean stalled, List<Checkpoints.Row> applied, Duration stuck) {
    // A short wait for the disk is part of a large backlog's way through it.
    lowTicks = sequencer.disk().isLow() ? lowTicks + 1 : 0;
    if (lowTicks > LOW_DISK_TICKS) {
      return sequencer.disk().trouble();
    }
    if (stalled) {
      return sequencer.head().isStarved()
          ? "The source's binlog has changes that Canal does not deliver. Check Canal's log and its connection to the source."
          : "Changes cannot be published. Check that Kafka and the source answer.";
    }
    Optional<String> error =
        applied.stream()
            .limit(pipeline.lanes())
            .map(Checkpoints.Row::error)
            .filter(Objects::nonNull)
            .findFirst();
    if (error.isPresent() && stuck.compareTo(CHECK_FIT_AFTER) > 0) {
      return "Changes cannot be applied, and are being retried: " + error.get();
    }
    return stuck.compareTo(STUCK_AFTER) > 0
        ? "Records wait in Kafka and are not applied. Check that the topology is running, and that nothing holds locks on the sluice database."
        : source.trouble().isEmpty() ? silence.trouble() : source.trouble();
  }
}
