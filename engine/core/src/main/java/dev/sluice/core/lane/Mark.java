package dev.sluice.core.lane;

/**
 * A place in a lane. A record carries its own; a lane's checkpoint is that of the last one applied.
 *
 * @param stream rises when the lanes start over, which voids every earlier record
 * @param sequence counts a stream's records in this lane, from 1
 */
public record Mark(long stream, long sequence) implements Comparable<Mark> {
  public static final Mark NONE = new Mark(0, 0);

  public Mark next() {
    return new Mark(stream, sequence + 1);
  }

  @Override
  public int compareTo(Mark other) {
    return stream != other.stream
        ? Long.compare(stream, other.stream)
        : Long.compare(sequence, other.sequence);
  }
}
