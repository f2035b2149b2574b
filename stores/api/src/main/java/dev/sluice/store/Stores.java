package dev.sluice.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.value.Values;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** The kinds of store that are installed, and what an entry's own kind says of it. */
public final class Stores {
  /** A larger row is a reject, since its message and its parcel must stay within default limits. */
  private static final int ROW_BYTES = 512 << 10;

  private static final List<StoreType> ALL =
      ServiceLoader.load(StoreType.class, Stores.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .sorted(Comparator.comparing(StoreType::scheme))
          .toList();

  private Stores() {}

  public static List<StoreType> all() {
    return ALL;
  }

  public static StoreType of(Sink sink) {
    for (StoreType type : ALL) {
      if (type.scheme().equals(sink.scheme())) {
        return type;
      }
    }
    throw new Refusal(
        "This Sluice has no store for " + sink + ".",
        "Run the release that wrote to it, or a later one.");
  }

  /**
   * The sink's store, if it holds rows. Empty for a table, and for a sink that only receives
   * changes.
   */
  public static Optional<RowStoreType> holding(@Nullable Sink sink) {
    return sink != null && of(sink) instanceof RowStoreType type
        ? Optional.of(type)
        : Optional.empty();
  }

  /** Whether an entry of this name writes a store that holds rows. */
  public static boolean namesRowStore(String entry) {
    return ALL.stream()
        .anyMatch(type -> type instanceof RowStoreType && entry.startsWith(type.scheme() + ":"));
  }

  public static boolean holdsRows(@Nullable Sink sink) {
    return holding(sink).isPresent();
  }

  /** The source columns that are written besides the key, or none for all. */
  public static List<String> cells(@Nullable Sink sink) {
    return sink == null ? List.of() : of(sink).cells(sink);
  }

  /** Finds the clean rows that a plan's sink cannot take. */
  public static RowCheck rowCheck(Plan plan) {
    Sink sink = plan.sink();
    return sink == null
        ? RowCheck.NONE
        : of(sink)
            .rowCheck(Layout.of(plan))
            .and(
                row ->
                    Values.size(row) > ROW_BYTES
                        ? Optional.of(
                            new Rejection(
                                "", "The row is larger than this target's limit of 512 KiB."))
                        : Optional.empty());
  }

  /** The table that holds what a sink has been sent from one source. */
  public static TableName mirror(Sink sink, String pipeline, TableName source) {
    String identity =
        String.join("\n", pipeline, of(sink).place(sink), source.sql().toLowerCase(Locale.ROOT));
    return new TableName(
        "sluice",
        "mirror_" + Hashing.sha256().hashString(identity, UTF_8).toString().substring(0, 16));
  }
}
