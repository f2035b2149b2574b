package dev.sluice.lanes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.format.StoredJson;
import dev.sluice.core.lane.Change;
import dev.sluice.core.lane.Deferral;
import dev.sluice.core.lane.LaneRecord;
import dev.sluice.core.lane.Lookup;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.lane.MessageRange;
import dev.sluice.core.lane.RecordBuilder;
import dev.sluice.core.lane.Router;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.Key;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Numbers records and sends them, in Kafka transactions that also hold the bridge's state. Opening
 * one fences every earlier publisher of the pipeline. It is useless after an exception. Not
 * thread-safe.
 */
public final class LanePublisher implements AutoCloseable {
  private static final int RECORD_BYTES = 128 << 10;

  /** The bytes that Kafka adds to a record that is alone in its transaction. */
  private static final int OVERHEAD_BYTES = 160;

  private final Producer<String, byte[]> producer;
  private final Topics topics;
  private final long[] sequences;
  private final Set<Outlet> unsent = new LinkedHashSet<>();

  /** For each lane, the outlet of the shard that last added a change. Shards may share keys. */
  private final @Nullable Outlet[] lastSharing;

  private long epoch;
  private boolean inTransaction;
  private long sentBytes;
  private boolean hasDeferred;

  /** Takes the changes of one plan. */
  public final class Outlet {
    private final String planId;
    private final Router router;
    private final boolean sharesKeys;
    private final @Nullable RecordBuilder[] open = new RecordBuilder[sequences.length];

    private final Map<Lookup, Set<Key>> deferred = new LinkedHashMap<>();

    private Outlet(String planId, Plan plan) {
      this.planId = planId;
      this.router = new Router(plan, sequences.length);
      this.sharesKeys = plan.sharesKeys();
    }

    public void add(Change change) {
      int lane = router.lane(change.values());
      if (sharesKeys) {
        // A row may move between shards, so their records must keep the order of their changes.
        Outlet last = lastSharing[lane];
        if (last != null && !last.equals(this)) {
          last.seal(lane);
        }
        lastSharing[lane] = this;
      }
      RecordBuilder record = open[lane];
      if (record == null) {
        record = new RecordBuilder(planId);
        open[lane] = record;
        unsent.add(this);
      }
      record.add(change);
      if (record.size() >= RECORD_BYTES) {
        seal(lane);
      }
    }

    /** Sends the changes that some messages of a JSON topic gave, as one record. */
    public void add(MessageRange messages, List<Change> changes) {
      RecordBuilder record = new RecordBuilder(planId);
      changes.forEach(record::add);
      append(router.laneOfPartition(messages.partition()), mark -> record.build(mark, messages));
    }

    /** Has the rows that a lookup finds for a value read again, once they can be. */
    public void defer(Lookup lookup, Key value) {
      Set<Key> values = deferred.computeIfAbsent(lookup, any -> new LinkedHashSet<>());
      values.add(value);
      hasDeferred = true;
      unsent.add(this);
      if (values.size() == Deferral.MOST_VALUES) {
        sealDeferred();
      }
    }

    private void sealDeferred() {
      deferred.forEach(
          (lookup, values) ->
              Deferral.of(lookup, values)
                  .forEach(
                      deferral ->
                          append(
                              router.home(),
                              mark -> new RecordBuilder(planId).build(mark, deferral))));
      deferred.clear();
    }

    private void seal(int lane) {
      RecordBuilder record = open[lane];
      if (record != null) {
        open[lane] = null;
        append(lane, record::build);
      }
    }
  }

  public LanePublisher(Producer<String, byte[]> producer, Topics topics, int lanes) {
    this.producer = producer;
    this.topics = topics;
    this.sequences = new long[lanes];
    this.lastSharing = new Outlet[lanes];
  }

  /** Ends the previous publisher's open transaction. The state may be read only after this. */
  public void fence() {
    producer.initTransactions();
  }

  /** Continues after these marks, one for each lane. */
  public void resume(List<Mark> marks) {
    epoch = marks.get(0).epoch();
    Arrays.setAll(sequences, lane -> marks.get(lane).sequence());
  }

  /** Stores a plan, and returns the outlet that takes its changes. */
  public Outlet open(Plan plan) {
    sealAll();
    String id = plan.id();
    send(topics.plans(), id, StoredJson.write(plan).getBytes(UTF_8));
    return new Outlet(id, plan);
  }

  /** Sends a record of an earlier epoch again, as its lane's next. */
  public void repeat(int lane, LaneRecord record) {
    append(lane, record::withMark);
  }

  /** Sends a filler message, since Kafka rolls a segment only when a message arrives. */
  public void fill(int lane) {
    send(Pieces.filler(topics.lane(lane)));
  }

  /** About how much it has put in the lanes, before compression. */
  public long sentBytes() {
    return sentBytes;
  }

  /** Whether anything was deferred since the last call. */
  public boolean takeDeferred() {
    boolean had = hasDeferred;
    hasDeferred = false;
    return had;
  }

  public boolean hasUncommitted() {
    return inTransaction || !unsent.isEmpty();
  }

  /** Sends what is open, and returns each lane's last mark. */
  public List<Mark> sealAll() {
    for (Outlet outlet : unsent) {
      for (int lane = 0; lane < sequences.length; lane++) {
        outlet.seal(lane);
      }
      outlet.sealDeferred();
    }
    unsent.clear();
    return Arrays.stream(sequences).mapToObj(sequence -> new Mark(epoch, sequence)).toList();
  }

  /** Commits the sealed records together with these entries of the state topic. */
  public void commit(Map<String, Record> state) {
    state.forEach(
        (key, value) -> send(topics.state(), key, StoredJson.write(value).getBytes(UTF_8)));
    producer.commitTransaction();
    inTransaction = false;
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }

  private void append(int lane, Function<Mark, byte[]> record) {
    byte[] bytes = record.apply(new Mark(epoch, ++sequences[lane]));
    sentBytes += OVERHEAD_BYTES + bytes.length;
    send(topics.lane(lane), null, bytes);
  }

  private void send(TopicPartition partition, @Nullable String key, byte[] value) {
    Pieces.cut(partition, key, value).forEach(this::send);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failed send fails the commit.
  private void send(ProducerRecord<String, byte[]> message) {
    if (!inTransaction) {
      producer.beginTransaction();
      inTransaction = true;
    }
    producer.send(message);
  }
}
