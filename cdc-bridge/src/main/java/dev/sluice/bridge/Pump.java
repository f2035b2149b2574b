package dev.sluice.bridge;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sluice.binlog.BinlogEvent;
import dev.sluice.binlog.BinlogFeed;
import dev.sluice.binlog.wire.Subscription;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.work.Health;
import dev.sluice.bridge.work.Worker;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.pipeline.Pipeline;
import java.time.Duration;
import java.util.List;

/** Hands the binlog to the sequencer, and opens the feed again when it must bring more tables. */
final class Pump implements Worker, AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(200);

  /**
   * A batch costs much the same whatever it holds, so under a steady load changes gather for this
   * long. A change after a quiet moment does not wait.
   */
  private static final Duration GATHER = Duration.ofMillis(14);

  /** From this many events in a poll on, the pipeline is catching up, and gathers for longer. */
  private static final int MANY_EVENTS = 500;

  private static final Duration GATHER_MANY = Duration.ofMillis(50);

  private final Pipeline pipeline;
  private final Sequencer sequencer;
  private final Health health;
  private volatile BinlogFeed feed;
  private volatile boolean closed;
  private boolean betweenTransactions = true;
  private long nextPollNanos;

  Pump(Pipeline pipeline, Sequencer sequencer, Health health) throws InterruptedException {
    this.pipeline = pipeline;
    this.sequencer = sequencer;
    this.health = health;
    this.feed = open(pipeline, sequencer, health);
  }

  @Override
  public void run() throws InterruptedException {
    while (true) {
      sequencer.disk().awaitRoom();
      while (sequencer.isFull()) {
        Thread.sleep(POLL.toMillis());
      }
      List<Mark> before = sequencer.published();
      turn();
      if (!sequencer.published().equals(before)) {
        feed.gather(Duration.ofNanos(nextPollNanos - System.nanoTime()));
      }
    }
  }

  /** A feed is replaced only between two transactions, so that no event is published twice. */
  void turn() throws InterruptedException {
    if (sequencer.hasOutgrownFeed() && (betweenTransactions || !feed.reportsEverything())) {
      reopen();
    }
    List<BinlogEvent> events = feed.poll(POLL);
    nextPollNanos =
        System.nanoTime() + (events.size() < MANY_EVENTS ? GATHER : GATHER_MANY).toNanos();
    int unended = Iterables.indexOf(Lists.reverse(events), BinlogEvent.Boundary.class::isInstance);
    boolean cuts = sequencer.hasOutgrownFeed() && unended > 0;
    sequencer.accept(cuts ? events.subList(0, events.size() - unended) : events);
    betweenTransactions = cuts || (events.isEmpty() ? betweenTransactions : unended == 0);
    if (cuts) {
      reopen();
    } else {
      feed.acknowledge();
    }
  }

  @Override
  public void close() {
    closed = true;
    feed.close();
  }

  private void reopen() throws InterruptedException {
    feed.close();
    feed = open(pipeline, sequencer, health);
    if (closed) {
      close();
    }
  }

  private static BinlogFeed open(Pipeline pipeline, Sequencer sequencer, Health health)
      throws InterruptedException {
    Subscription wanted = sequencer.subscribe();
    BinlogFeed feed =
        PipelineFeed.open(pipeline, wanted.from(), wanted.watched(), health::noteFault);
    try {
      if (!feed.reportsEverything()) {
        sequencer.distrustFeed();
      }
      return feed;
    } catch (RuntimeException | InterruptedException e) {
      feed.close();
      throw e;
    }
  }
}
