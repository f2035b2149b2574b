package dev.sluice.bridge.work;

import static java.util.stream.Collectors.toSet;

import dev.sluice.bridge.sequence.Goal;
import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.Catalog;
import dev.sluice.database.Session;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Notices writes that someone else's Canal does not report. Such a Canal says nothing of other
 * tables, so the binlog's growth proves nothing. A table's update time raises a doubt, and since a
 * rollback can move that too, only a reconcile that finds wrong rows raises the alarm.
 */
public final class SilenceWatch implements Worker {
  private static final Duration TICK = Duration.ofSeconds(2);
  private static final long PATIENCE_NANOS = Duration.ofSeconds(15).toNanos();

  /** One table, since Canal last said something of it. */
  private static final class Silence {
    /** Its row events and doubts. */
    long news;

    /** The last update time that is accounted for, or is awaited. */
    String updateTime;

    /** The binlog's end after a write that Canal has yet to report. */
    @Nullable Goal awaited;

    /** The first write that Canal failed to report, and the table's wrong rows before it. */
    @Nullable Goal missed;

    long wrongRows;

    Silence(long news, String updateTime) {
      this.news = news;
      this.updateTime = updateTime;
    }
  }

  private final Pipeline pipeline;
  private final Sequencer sequencer;
  private final Health health;
  private final Map<Publication, Silence> silences = new HashMap<>();
  private long heardAtNanos = System.nanoTime();
  private volatile String trouble = "";

  public SilenceWatch(Pipeline pipeline, Sequencer sequencer, Health health) {
    this.pipeline = pipeline;
    this.sequencer = sequencer;
    this.health = health;
  }

  /** Says that Canal has sent nothing at all since a write, or nothing. Any thread may ask. */
  String trouble() {
    return trouble;
  }

  @Override
  public void run() throws InterruptedException {
    try (Session source = Session.open(pipeline.source())) {
      while (true) {
        // A table without a key would be sent anew, and then again by a Canal that was only late.
        List<Publication> watched =
            sequencer.publications().stream()
                .filter(each -> !each.plan().keyless() && !each.table().entry().readsTopic())
                .toList();
        silences.keySet().retainAll(watched);
        Map<TableName, String> updateTimes =
            new Catalog(source)
                .updateTimes(watched.stream().map(SilenceWatch::name).collect(toSet()));
        for (Publication publication : watched) {
          watch(publication, updateTimes.getOrDefault(name(publication), ""), source);
        }
        Thread.sleep(TICK.toMillis());
      }
    }
  }

  private void watch(Publication publication, String updateTime, Session source)
      throws InterruptedException {
    long news = publication.rowEvents() + publication.table().doubts().rows();
    Silence silence = silences.computeIfAbsent(publication, any -> new Silence(news, updateTime));
    if (silence.news != news) {
      silences.put(publication, new Silence(news, updateTime));
      heardAtNanos = System.nanoTime();
      trouble = "";
      return;
    }
    Goal awaited = silence.awaited;
    if (awaited == null) {
      if (!updateTime.isEmpty() && !updateTime.equals(silence.updateTime)) {
        silence.updateTime = updateTime;
        silence.awaited = Goal.endOf(source);
      }
    } else if (System.nanoTime() - awaited.setAtNanos() > PATIENCE_NANOS
        && sequencer.head().reached(awaited)) {
      if (silence.missed == null) {
        silence.missed = awaited;
        silence.wrongRows = publication.table().wrongRows();
      }
      silence.awaited = null;
      silence.news++;
      sequencer.doubtRows(publication.table(), "it was written, and Canal has not reported that");
    }
    Goal missed = silence.missed;
    if (missed != null && publication.table().wrongRows() > silence.wrongRows) {
      silence.missed = null;
      report(name(publication), missed);
    }
  }

  private void report(TableName table, Goal missed) {
    String fault =
        table
            + " was written, and Canal has not reported it. Check that Canal runs, and that its filter takes the table.";
    if (heardAtNanos - missed.setAtNanos() > 0) {
      health.noteFault(fault);
    } else if (trouble.isEmpty()) {
      trouble = fault;
    }
  }

  private static TableName name(Publication publication) {
    return publication.plan().source().name();
  }
}
