package dev.sluice.binlog.rows;

import dev.sluice.binlog.BinlogEvent;
import dev.sluice.binlog.RowImages;
import dev.sluice.core.schema.TableSchema;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows of one event, as the server logged them. */
public final class BinlogRows implements RowImages {
  /** The longest event that is held whole. Its bytes are copied several times on their way. */
  public static final long LARGEST_EVENT = Math.min(Runtime.getRuntime().maxMemory() / 8, 1L << 30);

  private static final int EVENT_OVERHEAD = 128;

  private final Kind kind;
  private final TableLayout layout;
  private final boolean jsonDiffs;
  private final byte[] images;

  /**
   * Takes the parts of a row event.
   *
   * @param jsonDiffs whether an image after an update may hold a JSON column's changes alone
   * @param images the event from its column count on
   */
  public BinlogRows(Kind kind, TableLayout layout, boolean jsonDiffs, byte[] images) {
    this.kind = kind;
    this.layout = layout;
    this.jsonDiffs = jsonDiffs;
    this.images = images;
  }

  /** Roughly the bytes that an event takes while it is held. */
  public static long memoryOf(BinlogEvent event) {
    return event instanceof BinlogEvent.Rows rows && rows.images() instanceof BinlogRows logged
        ? EVENT_OVERHEAD + (long) logged.images.length
        : EVENT_OVERHEAD;
  }

  @Override
  public Kind kind() {
    return kind;
  }

  public TableLayout layout() {
    return layout;
  }

  public boolean jsonDiffs() {
    return jsonDiffs;
  }

  public byte[] images() {
    return images;
  }

  /**
   * Returns false if the rows do not fit the schema or cannot be decoded. The receiver's exceptions
   * are not caught.
   */
  @Override
  public boolean read(TableSchema schema, int[] wanted, Receiver receiver) {
    RowCursor cursor;
    try {
      Optional<List<WireColumn>> columns = layout.fit(schema);
      if (columns.isEmpty()) {
        return false;
      }
      cursor = new RowCursor(this, columns.get(), schema.columns(), wanted);
    } catch (RuntimeException unreadable) {
      return false;
    }
    while (cursor.hasNext()) {
      @Nullable Object @Nullable [] before;
      @Nullable Object @Nullable [] after;
      try {
        before = kind == Kind.INSERT ? null : cursor.before();
        after = kind == Kind.DELETE ? null : cursor.after();
      } catch (RuntimeException unreadable) {
        return false;
      }
      receiver.row(before, after);
    }
    return true;
  }
}
