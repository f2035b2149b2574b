package dev.sluice.binlog;

import dev.sluice.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** The rows of one binlog event. They have no column names until a schema is laid over them. */
public interface RowImages {
  /** Stands for a value that the binlog left out or cannot carry; the source must be asked. */
  Object UNKNOWN = new Object();

  /** What happened to the rows. */
  enum Kind {
    INSERT,
    UPDATE,
    DELETE
  }

  /** Takes one row's images: an insert has none before, and a delete none after. */
  @FunctionalInterface
  interface Receiver {
    void row(@Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after);
  }

  Kind kind();

  /**
   * Whether the rows may be late, repeated or out of order, and so tell only which keys to read.
   */
  default boolean hintsOnly() {
    return false;
  }

  /**
   * Gives each row to the receiver, in fresh arrays of the wanted columns' values, in the forms
   * that {@link dev.sluice.core.schema.Family} lists.
   *
   * @param schema the table as it was when the event was written
   * @param wanted positions in {@code schema.columns()}
   * @return false if the rows do not fit the schema
   */
  boolean read(TableSchema schema, int[] wanted, Receiver receiver);
}
