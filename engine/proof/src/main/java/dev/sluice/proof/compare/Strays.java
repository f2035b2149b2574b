package dev.sluice.proof.compare;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Shard;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.value.Key;
import dev.sluice.database.KeyedRows;
import dev.sluice.database.ShardConditions;
import dev.sluice.database.TableReader;
import dev.sluice.database.store.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The rows of a merged target that belong to no shard, present or former: adopted or planted ones,
 * and those left by a change to the rule that names the shard. The first shard answers for them.
 */
public record Strays(TableEntry entry, Plan plan, Store store) {
  /** Takes some of them. */
  public interface Visitor {
    /** The plan reads and deletes the rows that have one value in the shard's columns. */
    void visit(Plan theirs, List<Key> keys) throws InterruptedException;
  }

  public static boolean areAnsweredBy(TableEntry entry) {
    return entry.origin() instanceof Origin.Shards shards
        && shards.found().indexOf(entry.from()) == 0;
  }

  /** Returns how many there are. None is told while any shard has yet to be planned. */
  @CanIgnoreReturnValue
  public long visit(Visitor visitor) throws InterruptedException {
    long rows = 0;
    for (Shard stray : find()) {
      Plan theirs = plan.withShard(stray);
      TableReader reader = TableReader.ofTarget(store.session(), theirs, plan.target());
      Key after = null;
      do {
        KeyedRows.Chunk chunk = reader.chunk(after, null);
        visitor.visit(
            theirs, chunk.rows().stream().map(row -> Key.of(row, plan.keySize())).toList());
        rows += chunk.rows().size();
        after = chunk.continueAfter();
      } while (after != null);
    }
    return rows;
  }

  private List<Shard> find() {
    if (!areAnsweredBy(entry) || !store.hasSchema()) {
      return List.of();
    }
    Shard own = requireNonNull(plan.shard());
    Map<TableName, Shard> known = new HashMap<>();
    for (Plan planned : store.targetStates().shardPlans(entry, Integer.MAX_VALUE)) {
      Shard shard = planned.shard();
      if (shard != null && shard.marks().keySet().equals(own.marks().keySet())) {
        known.put(planned.source().name(), shard);
      }
    }
    return own.equals(known.get(entry.from()))
            && known.keySet().containsAll(((Origin.Shards) entry.origin()).found())
        ? ShardConditions.others(store.session(), plan, List.copyOf(known.values()))
        : List.of();
  }
}
