package dev.sluice.bridge.work;

import static java.util.stream.Collectors.joining;

import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.problem.Problem;
import dev.sluice.database.Session;
import dev.sluice.database.source.ReplicaState;
import dev.sluice.database.source.Replication;
import dev.sluice.planning.check.ServerChecks;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Repeats the checks that a start makes of the source's settings. A server that fails them, such as
 * a replica that does not log what it applies, looks like one that nobody writes. So does a replica
 * that has stopped.
 */
public final class SourceWatch implements Worker {
  private static final int NOTICEABLE_SECONDS = 5;
  private static final Duration TICK = Duration.ofSeconds(3);

  private final Supplier<Pipeline> lineup;
  private final Sequencer sequencer;
  private volatile String problems = "";
  private volatile Optional<ReplicaState> replica = Optional.empty();

  public SourceWatch(Supplier<Pipeline> lineup, Sequencer sequencer) {
    this.lineup = lineup;
    this.sequencer = sequencer;
  }

  /** What is wrong with the source, or nothing. Any thread may ask. */
  String trouble() {
    return problems.isEmpty() && replica.filter(ReplicaState::stopped).isPresent()
        ? "The source is a replica that does not follow its primary, so the targets fall behind with it. Start its replication; if it has been promoted, run RESET REPLICA ALL."
        : problems;
  }

  /** How far the source itself is behind its primary. Any thread may ask. */
  long secondsBehind() {
    return replica.map(ReplicaState::secondsBehind).orElse(0L);
  }

  /** Any thread may ask. */
  public List<String> notes() {
    if (replica.filter(state -> !state.measured()).isPresent()) {
      return List.of(
          "The source is a replica, and the lag leaves out its own delay. To include that, grant its account SLAVE MONITOR ON *.*");
    }
    return secondsBehind() < NOTICEABLE_SECONDS
        ? List.of()
        : List.of(
            "The source is a replica that is "
                + secondsBehind()
                + " s behind its primary. The lag includes that.");
  }

  @Override
  public void run() throws InterruptedException {
    try (Session source = Session.open(lineup.get().source())) {
      Replication replication = new Replication(source);
      String applied = replication.unloggedProgress();
      while (true) {
        String appliedNow = replication.unloggedProgress();
        String now =
            ServerChecks.ofSource(lineup.get(), source, true).stream()
                .map(Problem::toString)
                .distinct()
                .collect(joining(" "));
        // A replica may have run only between two looks.
        if (!appliedNow.equals(applied) || !now.equals(problems)) {
          sequencer.setBlind(true);
          sequencer.setBlind(!now.isEmpty());
        }
        applied = appliedNow;
        problems = now;
        replica = ReplicaState.read(source);
        Thread.sleep(TICK.toMillis());
      }
    }
  }
}
