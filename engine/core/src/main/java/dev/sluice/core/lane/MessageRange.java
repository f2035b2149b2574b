package dev.sluice.core.lane;

import java.util.ArrayList;
import java.util.List;

/**
 * The messages of a JSON topic that a record was made from. The record is applied only if the
 * entry's stored offset is at their start, and moves it to their end.
 *
 * @param topicId the topic, whose name may be used again
 * @param partition its partition
 * @param from the first offset
 * @param to the offset after the last
 * @param unreadable the messages that gave no row
 */
public record MessageRange(
    String topicId, int partition, long from, long to, List<Unreadable> unreadable) {
  /** Storm can send this kind of list between workers. */
  public MessageRange {
    unreadable = new ArrayList<>(unreadable);
  }

  /** A message's offset, the column at fault if there is one, and why. */
  public record Unreadable(long offset, String column, String reason) {}
}
