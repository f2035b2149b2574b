package dev.sluice.proof.compare;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.core.value.Key;
import dev.sluice.database.Checksums;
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
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Compares a target with the rules applied to its source, a chunk of keys at a time. The two are
 * read at different moments, so a row that is being written can show as a difference.
 */
public final class Comparison {
  /** Follows a scan. */
  public interface Observer {
    /** Each source row that was read, and what the rules make of it. */
    default void cleaned(@Nullable Object[] row, Outcome outcome) {}

    /** Some of the differences, never none and never more than a chunk's. */
    void found(List<Difference> differences) throws InterruptedException;

    /**
     * Whether it wants to hear of {@link #disputed} rows, which costs one more read of a range that
     * differs.
     */
    default boolean hearsDisputes() {
      return false;
    }

    /** A row on which the source server and Sluice give a rule different results. */
    default void disputed(Finding finding) {}

    /** How many source rows have been compared so far. */
    default void progress(long rows) throws InterruptedException {}
  }

  /**
   * One step of a scan.
   *
   * @param last its last key, or null if it reached the end of its range
   * @param rows how many source rows it compared
   */
  public record Step(@Nullable Key last, long rows) {}

  private static final int MOST_SUMMED_ROWS = 10_000;
  private static final long SUM_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private final Plan plan;
  private final Cleaner cleaner;
  private final List<Column> columns;
  private final int marks;
  private final KeyedRows source;
  private final @Nullable KeyedRows target;
  private @Nullable Checksums checksums;

  /** Present if the target sorts its keys otherwise than the source. */
  private @Nullable Leftovers leftovers;

  /** Starts low, and grows for as long as the servers answer quickly. */
  private int summedRows = 100;

  /** Whether much of the last step differed, so that the next one is not worth a checksum. */
  private boolean differing;

  /**
   * Prepares a comparison.
   *
   * @param present the target as it is, or null if it is missing
   */
  public Comparison(Cleaner cleaner, @Nullable TableSchema present, Servers servers) {
    this(
        cleaner,
        TableReader.ofSource(servers.source(), cleaner.plan()),
        TableReader.ofKeyedTarget(servers.store().session(), cleaner.plan(), present).orElse(null));
    if (target != null && !servers.store().session().dialect().sortsLikeSource(plan)) {
      leftovers =
          new Leftovers(TableReader.ofSourceKeys(servers.source(), plan), target, plan.keySize());
    }
  }

  /** Takes readers of the plan's carried columns and of its outputs. */
  public Comparison(Cleaner cleaner, KeyedRows source, @Nullable KeyedRows target) {
    this.plan = cleaner.plan();
    this.cleaner = cleaner;
    this.columns = plan.storedColumns();
    this.marks = plan.markPosition();
    this.source = source;
    this.target = target;
  }

  /**
   * A comparison in which the servers compare checksums first, and rows are read only where those
   * differ.
   */
  public static Comparison byChecksums(
      Cleaner cleaner, @Nullable TableSchema present, Servers servers) {
    Comparison comparison = new Comparison(cleaner, present, servers);
    comparison.checksums =
        Checksums.of(cleaner.plan(), servers.source(), servers.store().session(), present)
            .orElse(null);
    return comparison;
  }

  /** Returns the number of source rows. */
  public long scan(Observer observer, Pace pace) throws InterruptedException {
    long rows = 0;
    Key after = null;
    do {
      Step step = step(after, null, observer, pace);
      rows += step.rows;
      observer.progress(rows);
      after = step.last;
    } while (after != null);
    return rows;
  }

  /** Compares the first keys of a range, either end of which may be open. */
  public Step step(@Nullable Key after, @Nullable Key upTo, Observer observer, Pace pace)
      throws InterruptedException {
    Checksums servers = checksums;
    Step step;
    if (servers == null || differing || !servers.canSum()) {
      step = compareChunk(after, upTo, observer, pace);
    } else {
      long start = System.nanoTime();
      Checksums.Range range = servers.next(after, upTo, Math.min(summedRows, pace.rowsAtOnce()));
      long nanos = System.nanoTime() - start;
      summedRows =
          Math.max(
              1, Math.min(MOST_SUMMED_ROWS, nanos < SUM_NANOS ? 4 * summedRows : summedRows / 2));
      pace.rest(range.rows(), nanos, nanos);
      if (range.agree()) {
        return new Step(range.end(), range.rows());
      }
      step =
          new Step(
              range.end(),
              compareRows(after, range.end() == null ? upTo : range.end(), observer, pace));
    }
    if (servers != null && observer.hearsDisputes()) {
      new Disputes(cleaner, servers)
          .find(after, step.last == null ? upTo : step.last, observer::disputed);
    }
    return step;
  }

  private long compareRows(@Nullable Key start, @Nullable Key end, Observer observer, Pace pace)
      throws InterruptedException {
    long rows = 0;
    Key after = start;
    do {
      Step step = compareChunk(after, end, observer, pace);
      rows += step.rows;
      after = Objects.equals(step.last, end) ? null : step.last;
    } while (after != null);
    return rows;
  }

  private Step compareChunk(@Nullable Key after, @Nullable Key upTo, Observer observer, Pace pace)
      throws InterruptedException {
    source.limitChunks(Math.min(pace.rowsAtOnce(), KeyedRows.CHUNK_ROWS));
    long start = System.nanoTime();
    KeyedRows.Chunk chunk = source.chunk(after, upTo);
    long sourceNanos = System.nanoTime() - start;
    Map<Key, Outcome> expected = new LinkedHashMap<>(2 * chunk.rows().size());
    for (@Nullable Object[] row : chunk.rows()) {
      Outcome outcome = cleaner.clean(row);
      observer.cleaned(row, outcome);
      expected.put(outcome.key(), outcome);
    }
    Key last = chunk.continueAfter();
    Leftovers others = leftovers;
    long found =
        others == null
            ? compareRange(after, last == null ? upTo : last, expected, observer)
            : report(differences(expected), observer);
    differing = found > chunk.rows().size() / 10;
    pace.rest(chunk.rows().size(), sourceNanos, System.nanoTime() - start);
    if (others != null && last == null) {
      Key reached = Iterables.getLast(expected.keySet(), after);
      last = compareLeftovers(others, reached == null, observer, pace) ? null : reached;
    }
    return new Step(last, chunk.rows().size());
  }

  /**
   * Such a range ends only once the whole target has been searched for extra rows. Meanwhile each
   * step stays at the range's last key; without one, the search is a single step.
   *
   * @return whether the search is over
   */
  private boolean compareLeftovers(Leftovers others, boolean atOnce, Observer observer, Pace pace)
      throws InterruptedException {
    do {
      List<Difference> differences = new ArrayList<>();
      others.next(pace).forEach((key, row) -> note(new Outcome.Deleted(key), row, differences));
      report(differences, observer);
    } while (atOnce && others.isUnderWay());
    return !others.isUnderWay();
  }

  /** Returns how many there are. */
  @CanIgnoreReturnValue
  private static int report(List<Difference> differences, Observer observer)
      throws InterruptedException {
    if (!differences.isEmpty()) {
      observer.found(differences);
    }
    return differences.size();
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

  /**
   * The target may hold any number of extra rows in the range, so it is read in chunks too. Returns
   * the number of differences.
   */
  private long compareRange(
      @Nullable Key start, @Nullable Key end, Map<Key, Outcome> expected, Observer observer)
      throws InterruptedException {
    long found = 0;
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
      found += report(differences, observer);
    } while (after != null);
    return found;
  }

  private void note(
      Outcome expected, @Nullable Object @Nullable [] actual, List<Difference> differences) {
    Difference difference = Difference.between(expected, actual, columns, marks);
    if (difference != null) {
      differences.add(difference);
    }
  }
}
