package dev.sluice.core.lane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import java.util.List;
import java.util.Locale;

/**
 * A way to find rows from some values.
 *
 * @param columns the source table's columns that the values are of
 */
public record Lookup(Side side, List<Column> columns) {
  /** Where the rows are looked for. */
  public enum Side {
    /** Nowhere: the values are their keys. */
    KEY,
    /** In the target, which still has a foreign key's old values. */
    TARGET,
    /** In the source, which has the new ones. */
    SOURCE
  }

  public static Lookup byKey(Plan plan) {
    return new Lookup(Side.KEY, plan.keyColumns());
  }

  /** The same under every plan that has these columns. */
  public String id() {
    String shape =
        columns.stream().map(column -> column.name() + " " + column.type()).collect(joining("\n"));
    return side.name().toLowerCase(Locale.ROOT)
        + ":"
        + Hashing.sha256().hashString(shape, UTF_8).toString().substring(0, 16);
  }
}
