package dev.sluice.proof.compare;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.OwnColumns;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.core.value.RowDigest;
import dev.sluice.database.Session;
import dev.sluice.database.TableReader;
import dev.sluice.database.store.Rejects;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table without a key, counted and summed by the buckets of their digests. Two sides
 * are equal, duplicates and all, if each bucket is.
 */
public final class Buckets {
  /**
   * How a target differs. A missing and an extra row in one bucket count as one different row, so
   * the figures are the least that can be wrong.
   */
  public record Figures(long rows, long missing, long extra, long different, long refused) {
    public long wrong() {
      return missing + extra + different;
    }
  }

  /** The buckets that differ, also by rows that the target has refused. */
  public record Gap(BitSet buckets, Buckets target, Figures figures) {
    public boolean isEmpty() {
      return buckets.isEmpty();
    }

    /** Whether a row belongs to one of them. */
    public boolean holds(Outcome outcome) {
      return outcome instanceof Outcome.Kept kept && buckets.get(bucketOf(kept.row()));
    }

    /** In lists for which the target has about this many rows each. */
    public List<List<Integer>> portions(int rows) {
      List<List<Integer>> portions = new ArrayList<>();
      int room = 0;
      for (int bucket : buckets.stream().toArray()) {
        if (room <= 0) {
          portions.add(new ArrayList<>());
          room = rows;
        }
        Iterables.getLast(portions).add(bucket);
        room -= Math.max(1, target.counts[bucket]);
      }
      return portions;
    }
  }

  private final List<Column> columns;
  private final int[] counts = new int[RowDigest.BUCKETS];
  private final long[] sums = new long[RowDigest.BUCKETS];
  private final Set<Rejects.Row> rejects = new HashSet<>();
  private final BitSet refusing = new BitSet();
  private long rows;
  private long refused;

  public Buckets(Plan plan) {
    this.columns = plan.storedColumns();
  }

  /** A row counts by its values, in the bucket of the digest that it is stored under. */
  public static Buckets ofTarget(Session target, Plan plan, @Nullable TableSchema present) {
    Buckets buckets = new Buckets(plan);
    TableReader.ofKeyedTarget(target, plan, present)
        .ifPresent(
            table ->
                table.scan(
                    Long.MAX_VALUE,
                    row ->
                        buckets.count(
                            row, RowDigest.of(row, OwnColumns.KEY.size(), buckets.columns))));
    return buckets;
  }

  /** For a target: takes its rejects, so that the rows which it has refused are not missing. */
  @CanIgnoreReturnValue
  public Buckets excusedBy(Iterable<Rejects.Row> stored) {
    stored.forEach(reject -> reject.bucket().ifPresent(refusing::set));
    return this;
  }

  /** Takes what the rules make of one source row. */
  public void add(Outcome outcome) {
    rows++;
    if (outcome instanceof Outcome.Kept kept) {
      count(kept.row(), digestOf(kept.row()));
    } else if (outcome instanceof Outcome.Rejected reject) {
      refused++;
      rejects.add(Rejects.Row.withoutKey(reject));
    }
  }

  /** One for each reason. */
  public Set<Rejects.Row> rejects() {
    return rejects;
  }

  public Gap against(Buckets target) {
    BitSet differing = new BitSet();
    long missing = 0;
    long extra = 0;
    long different = 0;
    long excused = 0;
    for (int bucket = 0; bucket < RowDigest.BUCKETS; bucket++) {
      int lack = counts[bucket] - target.counts[bucket];
      if (lack > 0 && target.refusing.get(bucket)) {
        differing.set(bucket);
        excused += lack;
      } else if (lack != 0 || sums[bucket] != target.sums[bucket]) {
        differing.set(bucket);
        missing += Math.max(0, lack);
        extra += Math.max(0, -lack);
        different += lack == 0 ? 1 : 0;
      }
    }
    return new Gap(
        differing, target, new Figures(rows, missing, extra, different, refused + excused));
  }

  private void count(@Nullable Object[] row, byte[] digestOfValues) {
    int bucket = bucketOf(row);
    counts[bucket]++;
    sums[bucket] += ByteBuffer.wrap(digestOfValues).getLong(8) + Arrays.hashCode(digestOf(row));
  }

  private static int bucketOf(@Nullable Object[] row) {
    return RowDigest.bucket(digestOf(row));
  }

  private static byte[] digestOf(@Nullable Object[] row) {
    return (byte[]) requireNonNull(row[0]);
  }
}
