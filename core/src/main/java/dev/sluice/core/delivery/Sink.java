package dev.sluice.core.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.sluice.core.hbase.HBaseOptions;
import dev.sluice.core.schema.TableName;
import java.util.Locale;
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
  public static final int ROW_BYTES = 512 << 10;

  /** What a sink is. */
  public enum Kind {
    KAFKA,
    LOG,
    HBASE
  }

  public Sink(Kind kind, String name) {
    this(kind, name, null);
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
