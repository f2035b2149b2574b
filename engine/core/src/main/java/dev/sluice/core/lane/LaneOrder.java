package dev.sluice.core.lane;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Puts one lane's records back in order. Whatever order they come in, and however often, those that
 * {@link #next} gives follow the checkpoint without a gap. Not thread-safe.
 */
public final class LaneOrder<T> {
  private final NavigableMap<Mark, T> held = new TreeMap<>();

  /** Holds a record, and returns the copy of it that was held before. */
  public Optional<T> hold(Mark mark, T record) {
    return Optional.ofNullable(held.put(mark, record));
  }

  /**
   * Removes the records that the checkpoint has passed: applied ones, and those of older epochs.
   */
  public List<T> release(Mark checkpoint) {
    Map<Mark, T> passed = held.headMap(checkpoint, true);
    List<T> released = new ArrayList<>(passed.values());
    passed.clear();
    return released;
  }

  /** The records to apply after this checkpoint, up to the first gap. They stay held. */
  public List<T> next(Mark checkpoint) {
    List<T> run = new ArrayList<>();
    for (Mark mark = checkpoint.next(); held.containsKey(mark); mark = mark.next()) {
      run.add(held.get(mark));
    }
    return run;
  }

  public boolean isEmpty() {
    return held.isEmpty();
  }
}
