package dev.sluice.core.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.Values;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A target that is no table of the target server. Its clean rows are kept in a mirror there, so
 * that every change to them is known exactly.
 *
 * @param kind what it is
 * @param name the name of the topic or the HBase table, or nothing
 * @param hbase absent for the other kinds
 */
public record Sink(Kind kind, String name, @Nullable HBaseOptions hbase) {
  /** A larger row is a reject, since its message and its parcel must stay within default limits. */
  private static final int ROW_BYTES = 512 << 10;

  /** What a sink is. */
  public enum Kind {
    KAFKA,
    LOG,
    HBASE;

    /**
     * Whether it holds each row under its key, and is not merely told of changes. Such a sink needs
     * a key, has its rows written whole, and can come to differ from its mirror.
     */
    public boolean holdsRows() {
      return this == HBASE;
    }
  }

  public Sink(Kind kind, String name) {
    this(kind, name, null);
  }

  /** Why it cannot take this clean row, if it cannot. */
  public Optional<String> whyTooLarge(Key key, @Nullable Object[] row) {
    if (kind == Kind.HBASE && Values.size(key.values()) > RowKey.MOST_CHARACTERS) {
      return Optional.of("The key is too long for a row key of HBase.");
    }
    return Values.size(row) > ROW_BYTES
        ? Optional.of("The row is larger than this target's limit of 512 KiB.")
        : Optional.empty();
  }

  /** The table that holds what this sink has been sent from one source. */
  public TableName mirror(String pipeline, TableName source) {
    String place = hbase == null ? toString() : this + " " + hbase.family();
    String identity = String.join("\n", pipeline, place, source.sql().toLowerCase(Locale.ROOT));
    return new TableName(
        "sluice",
        "mirror_" + Hashing.sha256().hashString(identity, UTF_8).toString().substring(0, 16));
  }

  /** As it is written under {@code to}. */
  @Override
  public String toString() {
    return kind.name().toLowerCase(Locale.ROOT) + (name.isEmpty() ? "" : ":" + name);
  }
}
