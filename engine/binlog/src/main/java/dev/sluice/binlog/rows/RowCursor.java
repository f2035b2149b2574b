package dev.sluice.binlog.rows;

import com.taobao.tddl.dbsync.binlog.LogBuffer;
import dev.sluice.binlog.RowImages;
import dev.sluice.core.schema.Column;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks the images of a row event, and decodes only the wanted columns. */
final class RowCursor {
  private static final int HAS_JSON_DIFFS = 1;
  private static final int NO_DIFFS = -1;

  private final BinlogRows rows;
  private final List<WireColumn> logged;
  private final List<Column> declared;
  private final int[] wanted;
  private final boolean[] isWanted;
  private final LogBuffer buffer;
  private final Cells cells;
  private final BitSet inBefore;
  private final BitSet inAfter;
  private final @Nullable Object[] values;

  RowCursor(BinlogRows rows, List<WireColumn> logged, List<Column> declared, int[] wanted) {
    this.rows = rows;
    this.logged = logged;
    this.declared = declared;
    this.wanted = wanted;
    this.buffer = new LogBuffer(rows.images(), 0, rows.images().length);
    this.cells = new Cells(buffer);
    int width = logged.size();
    if (buffer.getPackedLong() != width) {
      throw new IllegalArgumentException("the rows and their table map differ in width");
    }
    this.inBefore = buffer.getBitmap(width);
    this.inAfter = rows.kind() == RowImages.Kind.UPDATE ? buffer.getBitmap(width) : inBefore;
    inBefore.clear(width, width + Byte.SIZE);
    inAfter.clear(width, width + Byte.SIZE);
    if (inBefore.isEmpty()) {
      // An insert of nothing but defaults under a minimal image: its rows take no bytes.
      throw new IllegalArgumentException("the rows have no columns");
    }
    this.values = new Object[width];
    this.isWanted = new boolean[width];
    for (int position : wanted) {
      isWanted[position] = true;
    }
  }

  boolean hasNext() {
    return buffer.hasRemaining();
  }

  @Nullable Object[] before() {
    return image(inBefore, NO_DIFFS, false);
  }

  @Nullable Object[] after() {
    int diffBits = NO_DIFFS;
    if (rows.jsonDiffs() && (buffer.getPackedLong() & HAS_JSON_DIFFS) != 0) {
      diffBits = buffer.position();
      int jsonColumns = (int) logged.stream().filter(c -> c.type() == WireType.JSON).count();
      buffer.forward((jsonColumns + 7) / 8);
    }
    return image(inAfter, diffBits, rows.kind() == RowImages.Kind.UPDATE);
  }

  private @Nullable Object[] image(BitSet present, int diffBits, boolean afterUpdate) {
    int nullBits = buffer.position();
    buffer.forward((present.cardinality() + 7) / 8);
    int presentSoFar = 0;
    int jsonSoFar = 0;
    for (int i = 0; i < values.length; i++) {
      WireColumn column = logged.get(i);
      boolean diff =
          diffBits != NO_DIFFS && column.type() == WireType.JSON && bit(diffBits, jsonSoFar++);
      if (!present.get(i)) {
        if (!(afterUpdate && keptItsValue(i))) {
          values[i] = RowImages.UNKNOWN;
        }
      } else if (bit(nullBits, presentSoFar++)) {
        values[i] = null;
      } else {
        int length = column.valueLength(buffer);
        int end = buffer.position() + length;
        // An empty JSON diff keeps the value of the before image.
        if (!diff || length > 0) {
          values[i] =
              isWanted[i] && !diff
                  ? cells.read(column, declared.get(i).type(), length)
                  : RowImages.UNKNOWN;
        }
        buffer.position(end);
      }
    }
    @Nullable Object[] image = new Object[wanted.length];
    for (int i = 0; i < image.length; i++) {
      image[i] = values[wanted[i]];
    }
    return image;
  }

  /**
   * A minimal update has the key in its before image, and in its after image only if it changed.
   */
  private boolean keptItsValue(int position) {
    return isWanted[position]
        && inBefore.cardinality() < values.length
        && !declared.get(position).generated();
  }

  private boolean bit(int bitmap, int index) {
    return (buffer.getUint8(bitmap + index / 8) >> (index % 8) & 1) != 0;
  }
}
