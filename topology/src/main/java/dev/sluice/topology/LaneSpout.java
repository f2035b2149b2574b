package dev.sluice.topology;

import static java.util.Objects.requireNonNull;

import dev.sluice.lanes.KafkaClients;
import dev.sluice.lanes.Pieces;
import dev.sluice.lanes.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.storm.kafka.spout.FirstPollOffsetStrategy;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.kafka.spout.KafkaSpoutRetryExponentialBackoff;
import org.apache.storm.kafka.spout.KafkaSpoutRetryExponentialBackoff.TimeInterval;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Storm's KafkaSpout, with three of its habits mended. It is configured in the worker, because its
 * own properties end up in the topology's conf. It is replaced when it throws, as it does in a
 * Kafka outage, because that would end the worker. And what it has in flight is bounded in bytes.
 */
final class LaneSpout extends BaseRichSpout {
  static final Fields FIELDS = new Fields("lane", "record", "start", "bytes");

  private static final long serialVersionUID = 1;
  private static final Logger LOG = LoggerFactory.getLogger(LaneSpout.class);
  private static final Duration RETRY = Duration.ofSeconds(1);

  /** While a replay is due the spout may emit past its bound, so it must never wait for one. */
  private static final TimeInterval AT_ONCE = TimeInterval.seconds(0);

  private final Wiring wiring;
  private transient @Nullable Supplier<Reader> opener;
  private transient @Nullable Reader reader;
  private transient @Nullable Instant retryAt;
  private String lastCause = "";

  /** One KafkaSpout and its tuples in flight. Acks for the tuples of an earlier one are ignored. */
  private record Reader(KafkaSpout<String, byte[]> spout, InFlight inFlight) {}

  /** A poll keeps the spout from taking acks, so it is long only when none can come. */
  private static final class Polling extends KafkaSpoutConfig<String, byte[]> {
    private static final long serialVersionUID = 1;

    private final transient InFlight inFlight;

    Polling(KafkaSpoutConfig.Builder<String, byte[]> builder, InFlight inFlight) {
      super(builder);
      this.inFlight = inFlight;
    }

    @Override
    public long getPollTimeoutMs() {
      return inFlight.isEmpty() ? 500 : 20;
    }
  }

  LaneSpout(Wiring wiring) {
    this.wiring = wiring;
  }

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
    opener =
        () -> {
          InFlight inFlight = new InFlight(collector);
          Reader opened =
              new Reader(
                  new KafkaSpout<>(new Polling(config(wiring.settings()), inFlight)), inFlight);
          opened.spout.open(conf, new UnmeteredContext(context), opened.inFlight);
          return opened;
        };
  }

  @Override
  public void nextTuple() {
    try {
      if (reader == null && (retryAt == null || Instant.now().isAfter(retryAt))) {
        reader = requireNonNull(opener).get();
        reader.spout.activate();
      }
      if (reader != null && reader.inFlight.hasRoom()) {
        reader.spout.nextTuple();
      }
    } catch (RuntimeException e) {
      if (Thread.currentThread().isInterrupted() || e.getCause() instanceof InterruptedException) {
        throw e;
      }
      String cause = KafkaClients.describe(e);
      if (!cause.equals(lastCause)) {
        LOG.warn("The topology cannot read Kafka, and tries again: {}", cause);
        lastCause = cause;
      }
      close();
      retryAt = Instant.now().plus(RETRY);
    }
  }

  @Override
  public void ack(Object id) {
    if (reader != null) {
      reader.inFlight.settle(id, false).ifPresent(reader.spout::ack);
    }
  }

  @Override
  public void fail(Object id) {
    if (reader != null) {
      reader.inFlight.settle(id, true).ifPresent(reader.spout::fail);
    }
  }

  @Override
  public void close() {
    Reader closing = reader;
    reader = null;
    try {
      if (closing != null) {
        closing.spout.close();
      }
    } catch (RuntimeException e) {
      LOG.debug("The offsets were not committed, so some records will be read again", e);
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(FIELDS);
  }

  private static KafkaSpoutConfig.Builder<String, byte[]> config(Wiring.Settings settings) {
    Topics topics = new Topics(settings.pipeline());
    return new KafkaSpoutConfig.Builder<String, byte[]>(
            settings.kafka().bootstrapServers().value(), topics.lanes())
        .setProp(HiddenSecrets.in(new KafkaClients(settings.kafka()).consumerProperties()))
        .setProp("group.id", topics.group())
        .setGroupId(topics.group())
        .setRecordTranslator(LaneSpout::tuple, FIELDS)
        .setFirstPollOffsetStrategy(FirstPollOffsetStrategy.UNCOMMITTED_EARLIEST)
        .setRetry(
            new KafkaSpoutRetryExponentialBackoff(AT_ONCE, AT_ONCE, Integer.MAX_VALUE, AT_ONCE))
        .setMaxUncommittedOffsets(2_000)
        .setOffsetCommitPeriodMs(500);
  }

  /**
   * A record that came in pieces is emitted once, at its last piece, as the offset of its first. So
   * it is acked and replayed as one, and the clean bolt reads it from Kafka.
   */
  private static @Nullable List<Object> tuple(ConsumerRecord<String, byte[]> message) {
    if (!Pieces.ends(message)) {
      return null;
    }
    boolean whole = Pieces.before(message) == 0;
    return new Values(
        message.partition(),
        whole ? Objects.requireNonNullElse(message.value(), new byte[0]) : null,
        message.offset() - Pieces.before(message),
        Pieces.bytes(message));
  }
}
