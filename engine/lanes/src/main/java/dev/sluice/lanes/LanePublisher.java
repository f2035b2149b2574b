package dev.sluice.lanes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.sluice.core.format.StoredJson;
import dev.sluice.core.lane.Change;
import dev.sluice.core.lane.Deferral;
import dev.sluice.core.lane.LaneRecord;
import dev.sluice.core.lane.Lookup;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.lane.MessageRange;
import dev.sluice.core.lane.RecordBuilder;
import dev.sluice.core.lane.Router;
import dev.sluice.core.lane.TextHashes;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.Key;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Numbers records and sends them together with the bridge's state: in a Kafka transaction, or
 * through an {@link Appender} if they are few. Opening one fences every earlier publisher of the
 * pipeline. It is useless after an exception. Not thread-safe.
 */
public final class LanePublisher implements AutoCloseable {
  private static final int RECORD_BYTES = 128 << 10;

  /** The bytes that Kafka adds to a record that is alone in its transaction. */
  private static final int OVERHEAD_BYTES = 160;

  /** More than this goes in a transaction, whose cost is then small beside theirs. */
  private static final int APPEND_BYTES = 64 << 10;

  private static final int APPEND_RECORDS = 32;

  private final Producer<String, byte[]> producer;
  private final @Nullable Appender appender;

  /** The records since the last commit, for as long as they can be appended. */
  private final List<ProducerRecord<String, byte[]>> held = new ArrayList<>();

  private int heldBytes;
  private TextHashes textHashes = TextHashes.NONE;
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
    private final Supplier<Router> router;
    private final boolean keyless;
    private final boolean sharesKeys;
    private final @Nullable RecordBuilder[] open = new RecordBuilder[sequences.length];

    private final Map<Lookup, Set<Key>> deferred = new LinkedHashMap<>();

    private Outlet(String planId, Plan plan) {
      this.planId = planId;
      // Text keys may need the source's weights, which an idle table should not ask for.
      this.router = Suppliers.memoize(() -> new Router(plan, sequences.length, textHashes));
      this.keyless = plan.keyless();
      this.sharesKeys = plan.sharesKeys();
    }

    public void add(Change change) {
      int lane = router.get().lane(change.values());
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
      number(
          router.get().laneOfPartition(messages.partition()), mark -> record.build(mark, messages));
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
                          number(
                              router.get().home(),
                              mark -> new RecordBuilder(planId).build(mark, deferral))));
      deferred.clear();
    }

    private void seal(int lane) {
      RecordBuilder record = open[lane];
      if (record != null) {
        open[lane] = null;
        if (keyless) {
          // Each of its changes must count once, and a crash can leave part of an append.
          begin();
        }
        number(lane, record::build);
      }
    }
  }

  /** Without an appender, every commit is a transaction. */
  public LanePublisher(
      Producer<String, byte[]> producer, @Nullable Appender appender, Topics topics, int lanes) {
    this.appender = appender;
    this.producer = producer;
    this.topics = topics;
    this.sequences = new long[lanes];
    this.lastSharing = new Outlet[lanes];
  }

  /** Ends the previous publisher's open transaction. The state may be read only after this. */
  public void fence() {
    producer.initTransactions();
    if (appender != null) {
      appender.claim(this);
    }
  }

  /** Continues after these marks, one for each lane. */
  public void resume(List<Mark> marks) {
    epoch = marks.get(0).epoch();
    Arrays.setAll(sequences, lane -> marks.get(lane).sequence());
  }

  /** Lets text keys use every lane. Call it before any change is added. */
  public void hashTextBy(TextHashes hashes) {
    textHashes = hashes;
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
    number(lane, record::withMark);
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
    return inTransaction || !held.isEmpty() || !unsent.isEmpty();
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

  /** Whether there are sealed records, and all can do without a transaction. */
  public boolean canAppend() {
    return !held.isEmpty();
  }

  /** Appends the sealed records, each with this note. */
  public void append(Record note) {
    byte[] json = StoredJson.write(note).getBytes(UTF_8);
    sentBytes += (long) held.size() * json.length;
    requireNonNull(appender).append(this, held, json);
    held.clear();
    heldBytes = 0;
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

  private void number(int lane, Function<Mark, byte[]> record) {
    byte[] bytes = record.apply(new Mark(epoch, ++sequences[lane]));
    sentBytes += OVERHEAD_BYTES + bytes.length;
    if (appender == null
        || inTransaction
        || held.size() == APPEND_RECORDS
        || heldBytes + bytes.length > APPEND_BYTES) {
      send(topics.lane(lane), null, bytes);
    } else {
      held.addAll(Pieces.cut(topics.lane(lane), null, bytes));
      heldBytes += bytes.length;
    }
  }

  private void send(TopicPartition partition, @Nullable String key, byte[] value) {
    Pieces.cut(partition, key, value).forEach(this::send);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failed send fails the commit.
  private void send(ProducerRecord<String, byte[]> message) {
    begin();
    producer.send(message);
  }

  private void begin() {
    if (!inTransaction) {
      producer.beginTransaction();
      inTransaction = true;
      held.forEach(this::send);
      held.clear();
      heldBytes = 0;
    }
  }
}
