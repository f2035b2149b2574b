package dev.sluice.bridge.work;

import static java.util.stream.Collectors.joining;

import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.Problem;
import dev.sluice.database.Session;
import dev.sluice.database.source.Replication;
import dev.sluice.planning.ServerChecks;
import java.time.Duration;

/**
 * Repeats the checks that a start makes of the source's settings. A server that fails them, such as
 * a replica that does not log what it applies, looks like one that nobody writes.
 */
public final class SourceWatch implements Worker {
  private static final Duration TICK = Duration.ofSeconds(3);

  private final Pipeline pipeline;
  private final Sequencer sequencer;
  private volatile String trouble = "";

  public SourceWatch(Pipeline pipeline, Sequencer sequencer) {
    this.pipeline = pipeline;
    this.sequencer = sequencer;
  }

  /** What is wrong with the source, or nothing. Any thread may ask. */
  String trouble() {
    return trouble;
  }

  @Override
  public void run() throws InterruptedException {
    try (Session source = Session.open(pipeline.source())) {
      Replication replication = new Replication(source);
      String applied = replication.unloggedProgress();
      while (true) {
        String appliedNow = replication.unloggedProgress();
        String now =
            ServerChecks.ofSource(pipeline, source, true).stream()
                .map(Problem::toString)
                .collect(joining(" "));
        // A replica may have run only between two looks.
        if (!appliedNow.equals(applied) || !now.equals(trouble)) {
          sequencer.setBlind(true);
          sequencer.setBlind(!now.isEmpty());
        }
        applied = appliedNow;
        trouble = now;
        Thread.sleep(TICK.toMillis());
      }
    }
  }
}
