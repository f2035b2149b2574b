package dev.sluice.database.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.OwnColumns;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.RowDigest;
import dev.sluice.database.KeyConditions;
import dev.sluice.database.Sql;
import dev.sluice.database.store.Rejects;
import dev.sluice.database.store.Store;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Writes the rows of a table without a key. In the target, equal rows share a digest and are
 * numbered, so a new one takes the next number and a retraction removes the highest.
 */
record CopiesWriter(Store store, Plan plan, Capture capture) {
  private static final int AT_ONCE = 500;

  /** Writes the rows, and notes the buckets of those that the target refuses. */
  void write(Collection<Outcome> outcomes) {
    Map<Key, Integer> gains = new LinkedHashMap<>();
    Map<Key, @Nullable Object[]> rows = new HashMap<>();
    Set<Integer> cleared = new TreeSet<>();
    // The last outcome comes first, so that a cleared bucket's earlier ones can be left out.
    for (Outcome outcome : Lists.reverse(List.copyOf(outcomes))) {
      @Nullable Object[] row =
          outcome instanceof Outcome.Kept kept
              ? kept.row()
              : outcome instanceof Outcome.Retracted retracted ? retracted.row() : null;
      if (outcome instanceof Outcome.Cleared) {
        cleared.add(((Long) requireNonNull(outcome.key().values()[0])).intValue());
      } else if (row != null
          && !cleared.contains(RowDigest.bucket((byte[]) requireNonNull(row[0])))) {
        gains.merge(Key.of(row, 1), outcome instanceof Outcome.Kept ? 1 : -1, Integer::sum);
        rows.put(Key.of(row, 1), row);
      }
    }
    Iterables.partition(cleared, AT_ONCE).forEach(this::clear);
    gains.values().removeIf(gain -> gain == 0);
    Map<Key, Long> highest = highestNumbers(List.copyOf(gains.keySet()));
    List<Outcome> keyed = new ArrayList<>();
    gains.forEach(
        (digest, gain) -> {
          long last = highest.getOrDefault(digest, 0L);
          for (long number = last + 1; number <= last + gain; number++) {
            @Nullable Object[] row = requireNonNull(rows.get(digest)).clone();
            row[1] = number;
            keyed.add(new Outcome.Kept(Key.of(row, 2), row));
          }
          for (long number = last; number > Math.max(0, last + gain); number--) {
            keyed.add(Outcome.none(new Key(new Object[] {digest.values()[0], number})));
          }
        });
    reject(
        new TableWriter(store, plan, any -> true, RefusalBudget.unlimited()).write(keyed, capture));
  }

  private void reject(List<Outcome.Rejected> refused) {
    Map<Integer, Rejects.Row> rows = new TreeMap<>();
    for (Outcome.Rejected reject : refused) {
      int bucket = RowDigest.bucket((byte[]) requireNonNull(reject.key().values()[0]));
      rows.put(bucket, Rejects.Row.inBucket(bucket, reject));
    }
    for (List<Rejects.Row> some : Iterables.partition(rows.values(), AT_ONCE)) {
      store.rejects().remove(plan.name(), some.stream().map(Rejects.Row::id).toList());
      store.rejects().add(plan.name(), some);
    }
  }

  private void clear(List<Integer> buckets) {
    store.rejects().remove(plan.name(), buckets.stream().map(Rejects::bucketId).toList());
    String where =
        buckets.stream()
            .map(
                bucket ->
                    "%s BETWEEN %s AND %s"
                        .formatted(
                            OwnColumns.ROW.name(),
                            literal("%04x".formatted(bucket).replaceFirst("(00)+$", "")),
                            literal("%04x".formatted(bucket) + "ff".repeat(14))))
            .collect(joining(" OR ", " WHERE ", ""));
    capture.queue(-1, " FROM " + store.session().name(plan.target().name()) + " s" + where);
    store
        .statements()
        .run(Sql.of("DELETE FROM " + store.session().name(plan.target().name()) + where));
  }

  private String literal(String hex) {
    return store.session().dialect().literal(HexFormat.of().parseHex(hex));
  }

  private Map<Key, Long> highestNumbers(List<Key> digests) {
    Map<Key, Long> highest = new HashMap<>();
    KeyConditions conditions =
        KeyConditions.inTarget(store.session(), plan, List.of(OwnColumns.ROW));
    for (List<Key> some : conditions.statements(digests)) {
      Sql query =
          Sql.of(
              "SELECT %s, MAX(%s) FROM %s WHERE "
                  .formatted(
                      OwnColumns.ROW.name(),
                      OwnColumns.COPY.name(),
                      store.session().name(plan.target().name())));
      store.session().stream(
          conditions.among(query, some).add(" GROUP BY 1"),
          row -> {
            highest.put(new Key(new Object[] {row.getBytes(1)}), row.getLong(2));
            return true;
          });
    }
    return highest;
  }
}
