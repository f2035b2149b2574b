package dev.sluice.core.position;

/** A place in the source's binlog. Places are ordered by the file's number and then the offset. */
public record BinlogPosition(String file, long offset) implements Comparable<BinlogPosition> {
  @Override
  public int compareTo(BinlogPosition other) {
    // The numeric suffix is zero-padded, and grows by a digit after 999999.
    int byLength = Integer.compare(file.length(), other.file.length());
    int byFile = byLength != 0 ? byLength : file.compareTo(other.file);
    return byFile != 0 ? byFile : Long.compare(offset, other.offset);
  }

  public boolean reached(BinlogPosition other) {
    return compareTo(other) >= 0;
  }

  @Override
  public String toString() {
    return file + ":" + offset;
  }
}
