package dev.sluice.proof.compare;

import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.core.value.Key;
import dev.sluice.database.KeyedRows;
import dev.sluice.database.TableReader;
import dev.sluice.database.store.Servers;
import dev.sluice.planning.cleaning.Cleaner;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Compares a target with the rules applied to its source, a chunk of keys at a time. The two are
 * read at different moments, so a row that is being written can show as a difference.
 */
public final class Comparison {
  /** Follows a scan. */
  public interface Observer {
    /** Each source row, and what the rules make of it. */
    default void cleaned(@Nullable Object[] row, Outcome outcome) {}

    /** Some of the differences, never none and never more than a chunk's. */
    void found(List<Difference> differences) throws InterruptedException;

    /** How many source rows have been compared so far. */
    default void progress(long rows) throws InterruptedException {}
  }

  private final Plan plan;
  private final Cleaner cleaner;
  private final List<Column> columns;
  private final KeyedRows source;
  private final @Nullable KeyedRows target;

  /**
   * Prepares a comparison.
   *
   * @param present the target as it is, or null if it is missing
   */
  public Comparison(Plan plan, @Nullable TableSchema present, Servers servers) {
    this(
        new Cleaner(plan),
        TableReader.ofSource(servers.source(), plan),
        TableReader.ofKeyedTarget(servers.store().session(), plan, present).orElse(null));
  }

  /** Takes readers of the plan's carried columns and of its outputs. */
  public Comparison(Cleaner cleaner, KeyedRows source, @Nullable KeyedRows target) {
    this.plan = cleaner.plan();
    this.cleaner = cleaner;
    this.columns = plan.storedColumns();
    this.source = source;
    this.target = target;
  }

  /** Returns the number of source rows. */
  public long scan(Observer observer, Pace pace) throws InterruptedException {
    source.limitChunks(pace.rowsAtOnce());
    long rows = 0;
    Key after = null;
    do {
      long start = System.nanoTime();
      KeyedRows.Chunk chunk = source.chunk(after, null);
      long sourceNanos = System.nanoTime() - start;
      Map<Key, Outcome> expected = new LinkedHashMap<>(2 * chunk.rows().size());
      for (@Nullable Object[] row : chunk.rows()) {
        Outcome outcome = cleaner.clean(row);
        observer.cleaned(row, outcome);
        expected.put(outcome.key(), outcome);
      }
      compareRange(after, chunk.continueAfter(), expected, observer);
      rows += chunk.rows().size();
      observer.progress(rows);
      after = chunk.continueAfter();
      pace.rest(chunk.rows().size(), sourceNanos, System.nanoTime() - start);
    } while (after != null);
    return rows;
  }

  /** What the rules make of these keys' source rows now. */
  public Map<Key, Outcome> expected(List<Key> keys) {
    Map<Key, Outcome> expected = new LinkedHashMap<>();
    keys.forEach(key -> expected.put(key, new Outcome.Deleted(key)));
    source.lookUp(keys, row -> expected.replace(Key.of(row, plan.keySize()), cleaner.clean(row)));
    return expected;
  }

  /** Where the target now differs from {@link #expected}. */
  public List<Difference> differences(Map<Key, Outcome> expected) {
    Map<Key, @Nullable Object[]> actual = new HashMap<>();
    if (target != null) {
      target.lookUp(
          List.copyOf(expected.keySet()), row -> actual.put(Key.of(row, plan.keySize()), row));
    }
    List<Difference> differences = new ArrayList<>();
    expected.forEach((key, outcome) -> note(outcome, actual.get(key), differences));
    return differences;
  }

  /** The target may hold any number of extra rows in the range, so it is read in chunks too. */
  private void compareRange(
      @Nullable Key start, @Nullable Key end, Map<Key, Outcome> expected, Observer observer)
      throws InterruptedException {
    Key after = start;
    do {
      KeyedRows.Chunk chunk =
          target == null ? new KeyedRows.Chunk(List.of(), null) : target.chunk(after, end);
      List<Difference> differences = new ArrayList<>();
      for (@Nullable Object[] row : chunk.rows()) {
        Key key = Key.of(row, plan.keySize());
        Outcome outcome = expected.remove(key);
        note(outcome == null ? new Outcome.Deleted(key) : outcome, row, differences);
      }
      after = Objects.equals(chunk.continueAfter(), end) ? null : chunk.continueAfter();
      if (after == null) {
        expected.values().forEach(outcome -> note(outcome, null, differences));
      }
      if (!differences.isEmpty()) {
        observer.found(differences);
      }
    } while (after != null);
  }

  private void note(
      Outcome expected, @Nullable Object @Nullable [] actual, List<Difference> differences) {
    Difference difference = Difference.between(expected, actual, columns);
    if (difference != null) {
      differences.add(difference);
    }
  }
}
