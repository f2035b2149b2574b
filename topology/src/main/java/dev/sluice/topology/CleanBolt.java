package dev.sluice.topology;

import dev.sluice.core.lane.LaneRecord;
import dev.sluice.core.lane.Mark;
import dev.sluice.lanes.KafkaClients;
import dev.sluice.lanes.LogReader;
import dev.sluice.lanes.Topics;
import dev.sluice.planning.cleaning.Cleaner;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Objects;
import java.util.Optional;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.FailedException;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Cleans each record by the plan that it names, so new rules need no new topology. */
final class CleanBolt extends BaseBasicBolt {
  private static final long serialVersionUID = 1;
  private static final Logger LOG = LoggerFactory.getLogger(CleanBolt.class);

  /** A plan that cannot be used is looked for again this often, and not for each of its records. */
  private static final Duration RETRY = Duration.ofSeconds(1);

  /** Stands for a mark that cannot be read: no checkpoint passes it. */
  private static final Mark NEVER = new Mark(Long.MAX_VALUE, 0);

  private record Setback(String reason, Instant until) {}

  private final Wiring wiring;
  private final HashMap<String, Cleaner> cleaners = new HashMap<>();
  private final HashMap<String, Setback> setbacks = new HashMap<>();

  CleanBolt(Wiring wiring) {
    this.wiring = wiring;
  }

  @Override
  public void execute(Tuple tuple, BasicOutputCollector collector) {
    Integer lane = tuple.getInteger(0);
    try {
      Optional<LaneRecord> record =
          LaneRecord.parse(
              tuple.getValue(1) == null ? join(lane, tuple.getLong(2)) : tuple.getBinary(1));
      if (record.isEmpty()) {
        LOG.warn("Skipping a message in lane {} that Sluice did not write.", lane);
        return;
      }
      collector.emit(new Values(lane, clean(record.get())));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new FailedException(e);
    } catch (RuntimeException e) {
      collector.emit(new Values(lane, new Cleaning.Failed(NEVER, reason(e))));
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("lane", "cleaned"));
  }

  /** Gives nothing if the pieces are gone, which the bridge notices as it does any lost record. */
  private byte @Nullable [] join(int lane, long start) throws InterruptedException {
    Wiring.Settings settings = wiring.settings();
    try (LogReader kafka = new LogReader(new KafkaClients(settings.kafka()))) {
      return kafka.valueAt(new Topics(settings.pipeline()).lane(lane), start).orElse(null);
    }
  }

  private Cleaning clean(LaneRecord record) throws InterruptedException {
    Setback setback = setbacks.get(record.planId());
    if (setback != null && Instant.now().isBefore(setback.until)) {
      return new Cleaning.Failed(record.mark(), setback.reason);
    }
    try {
      return Cleaning.of(record, cleaner(record.planId()));
    } catch (Cleaner.WrongKey e) {
      return Cleaning.faulty(record, Cleaner.WrongKey.REASON);
    } catch (RuntimeException e) {
      return new Cleaning.Failed(record.mark(), reason(e));
    }
  }

  private Cleaner cleaner(String planId) throws InterruptedException {
    Cleaner cleaner = cleaners.get(planId);
    if (cleaner == null) {
      try {
        cleaner = new Cleaner(Plans.find(wiring.settings(), planId), wiring.maskKey());
      } catch (Cleaner.WrongKey e) {
        throw e;
      } catch (RuntimeException e) {
        setbacks.put(planId, new Setback(reason(e), Instant.now().plus(RETRY)));
        throw e;
      }
      cleaners.put(planId, cleaner);
    }
    return cleaner;
  }

  private static String reason(RuntimeException failure) {
    LOG.debug("Cannot clean a record", failure);
    return "A worker cannot clean a record: "
        + Objects.requireNonNullElse(failure.getMessage(), failure.toString());
  }
}
