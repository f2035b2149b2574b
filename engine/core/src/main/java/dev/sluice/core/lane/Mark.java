package dev.sluice.core.lane;

import com.alibaba.fastjson2.annotation.JSONField;

/**
 * A place in a lane. A record carries its own; a lane's checkpoint is that of the last one applied.
 *
 * @param epoch rises when the lanes start over, which voids every earlier record; stored as
 *     "stream"
 * @param sequence counts an epoch's records in this lane, from 1
 */
public record Mark(@JSONField(name = "stream") long epoch, long sequence)
    implements Comparable<Mark> {
  public static final Mark NONE = new Mark(0, 0);

  public Mark next() {
    return new Mark(epoch, sequence + 1);
  }

  @Override
  public int compareTo(Mark other) {
    return epoch != other.epoch
        ? Long.compare(epoch, other.epoch)
        : Long.compare(sequence, other.sequence);
  }
}
