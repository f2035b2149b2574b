package dev.sluice.core.lane;

import static java.util.Objects.requireNonNull;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.value.Key;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Chooses a lane for each of a table's keys. Changes that could meet in the target share one. */
public final class Router {
  /** Neighbouring numbers share a lane, so that two writers seldom work on one index page. */
  private static final int BLOCK_BITS = 12;

  private static final String BY_CODE_POINT = "utf8mb4_bin";

  private final int lanes;
  private final int home;
  private final int keySize;
  private final boolean spread;
  private final boolean spreadsPartitions;

  /** For each text column of the key, by its position. */
  private final Map<Integer, ToIntFunction<Object>> texts = new HashMap<>();

  public Router(Plan plan, int lanes, TextHashes hashes) {
    this.lanes = lanes;
    this.home = Math.floorMod(plan.target().name().toString().hashCode(), lanes);
    this.keySize = plan.keySize();
    boolean independent =
        plan.sink() == null && !plan.keyless() && !plan.targetHasSecondUniqueKey();
    this.spreadsPartitions = independent && plan.keysCompareExactly();
    this.spread = independent && lanes > 1 && !plan.hasPrefixKey() && learnKey(plan, hashes);
  }

  /** The lane of a key, or of a row that starts with one. */
  public int lane(@Nullable Object[] row) {
    if (!spread) {
      return home;
    }
    long hash = keySize == 1 && row[0] instanceof Long id ? id >> BLOCK_BITS : hash(row);
    return Math.floorMod(home + ((hash * 0x9E3779B97F4A7C15L) >>> 33), lanes);
  }

  /** The lane for what concerns the table as a whole. */
  public int home() {
    return home;
  }

  /** The lane of a JSON topic's partition, whose messages must stay in order. */
  public int laneOfPartition(int partition) {
    return spreadsPartitions ? (home + partition) % lanes : home;
  }

  private int hash(@Nullable Object[] row) {
    Key key = Key.of(row, keySize);
    texts.forEach(
        (position, hash) ->
            key.values()[position] = hash.applyAsInt(requireNonNull(row[position])));
    return key.hashCode();
  }

  /** Returns whether all keys that the target takes for one row can be given one hash. */
  private boolean learnKey(Plan plan, TextHashes hashes) {
    for (int position = 0; position < keySize; position++) {
      ColumnType source = plan.keyColumns().get(position).type();
      // Shards that share keys may differ in their character sets, and must agree on each key's
      // lane.
      if (source.family() == Family.REAL || (source.family() == Family.TEXT && plan.sharesKeys())) {
        return false;
      }
      if (source.family() == Family.TEXT) {
        Optional<ToIntFunction<Object>> hash =
            Column.find(plan.target().columns(), plan.storedKey().get(position).name())
                .flatMap(target -> collation(source, target.type()))
                .flatMap(collation -> hashes.of(source, collation));
        if (hash.isEmpty()) {
          return false;
        }
        texts.put(position, hash.get());
      }
    }
    return true;
  }

  /**
   * The target's collation under a name that the source knows, since it is asked for the weights.
   */
  private static Optional<String> collation(ColumnType source, ColumnType target) {
    return Optional.ofNullable(target.collation())
        .map(name -> name.endsWith("_bin") ? BY_CODE_POINT : name)
        .filter(name -> name.equals(BY_CODE_POINT) || name.equals(source.collation()));
  }
}
