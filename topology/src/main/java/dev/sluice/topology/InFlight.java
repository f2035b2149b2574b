package dev.sluice.topology;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.storm.spout.SpoutOutputCollector;

/**
 * Counts the bytes that a spout has emitted and not heard back about, so that a backlog waits in
 * Kafka. Unlike {@code max.spout.pending}, it never holds back a replay that held tuples wait for.
 */
final class InFlight extends SpoutOutputCollector {
  private static final long MOST_BYTES = 2 << 20;

  /** What a tuple costs beside its record. */
  private static final int OVERHEAD = 512;

  private record Ticket(InFlight owner, Object id, int bytes) {}

  private final Set<Object> awaitingReplay = new HashSet<>();
  private long bytes;

  InFlight(SpoutOutputCollector collector) {
    super(collector);
  }

  boolean isEmpty() {
    return bytes == 0 && awaitingReplay.isEmpty();
  }

  boolean hasRoom() {
    return bytes < MOST_BYTES || !awaitingReplay.isEmpty();
  }

  @Override
  public List<Integer> emit(String stream, List<Object> tuple, Object id) {
    Ticket ticket =
        new Ticket(this, id, OVERHEAD + (Integer) tuple.get(LaneSpout.FIELDS.fieldIndex("bytes")));
    bytes += ticket.bytes;
    awaitingReplay.remove(id);
    return super.emit(stream, tuple, ticket);
  }

  /** Returns the spout's own id for an acked or failed tuple, if this spout emitted it. */
  Optional<Object> settle(Object messageId, boolean failed) {
    if (!(messageId instanceof Ticket ticket) || !equals(ticket.owner)) {
      return Optional.empty();
    }
    bytes -= ticket.bytes;
    if (failed) {
      awaitingReplay.add(ticket.id);
    }
    return Optional.of(ticket.id);
  }
}
