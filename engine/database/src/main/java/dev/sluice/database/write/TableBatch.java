package dev.sluice.database.write;

import dev.sluice.core.lane.Deferral;
import dev.sluice.core.lane.Lookup;
import dev.sluice.core.lane.MessageRange;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.Key;
import dev.sluice.database.store.Counts;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Consecutive outcomes under one plan, reduced to the last for each key if there is one. */
public final class TableBatch {
  private final Plan plan;
  private List<Output> withheld = List.of();
  private @Nullable MessageRange messages;
  private @Nullable String fault;
  private long kept;
  private final Map<Key, Outcome> last = new LinkedHashMap<>();
  private final List<Outcome> keyless = new ArrayList<>();
  private final Map<String, Long> counts = new TreeMap<>();
  private final List<Deferral> deferrals = new ArrayList<>();
  private final Set<String> probedErrors = new HashSet<>();

  public TableBatch(Plan plan) {
    this(plan, null);
  }

  /** Takes the messages of a JSON topic that the outcomes come from, if they do. */
  public TableBatch(Plan plan, @Nullable MessageRange messages) {
    this.messages = messages;
    this.plan = plan;
  }

  public void add(List<Outcome> outcomes) {

    for (Outcome outcome : outcomes) {
      if (plan.keyless()) {
        keyless.add(outcome);
      } else {
        Outcome earlier = last.put(outcome.key(), outcome);
        if (earlier != null) {
          // Keys that are equal only to the database must be written in the order of their changes.
          last.remove(outcome.key());
          last.put(
              outcome.key(),
              outcome instanceof Outcome.Deleted && plan.marksDeletes()
                  ? marking(earlier)
                  : outcome);
        }
      }
      count(outcome, 1);
    }
  }

  /** Sorts the rows by key, unless their order decides a clash or is shown to a sink. */
  public void sortByKey() {
    if (!plan.keyless()
        && plan.sink() == null
        && !plan.targetHasSecondUniqueKey()
        && !plan.hasPrefixKey()) {
      KeySort.sorted(last.values(), plan.keyColumns().get(0).type())
          .ifPresent(
              sorted -> {
                last.clear();
                sorted.forEach(outcome -> last.put(outcome.key(), outcome));
              });
    }
  }

  /** What a delete makes of an outcome that is yet to be written. */
  private Outcome marking(Outcome earlier) {
    if (!(earlier instanceof Outcome.Kept row)) {
      return earlier instanceof Outcome.Deleted ? earlier : Outcome.none(earlier.key());
    }
    @Nullable Object[] marked = row.row().clone();
    marked[plan.markPosition()] =
        DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT)
            .format(LocalDateTime.now(ZoneOffset.UTC));
    return new Outcome.Kept(row.key(), marked);
  }

  /** Says why some of the table's rows could not be cleaned, so that the table must stop. */
  public void fail(String reason) {
    fault = reason;
  }

  @Nullable String fault() {
    return fault;
  }

  public void add(Deferral deferral) {
    deferrals.add(deferral);
  }

  /**
   * The rows that are to be read again: those that the bridge named, and those that were left
   * unwritten.
   */
  public List<Deferral> deferrals() {
    return deferrals;
  }

  /** Whether single rows can be left unwritten, since the source can be asked for them later. */
  boolean canDeferRows() {
    return !plan.keyless() && messages == null;
  }

  /** Leaves every row unwritten. */
  public void deferAll() {
    if (canDeferRows()) {
      deferAfter(0);
    } else {
      deferrals.add(Deferral.ALL);
      keyless.clear();
      last.clear();
      counts.clear();
      kept = 0;
      messages = null;
    }
  }

  /** Leaves all but the first rows unwritten. They are counted when they come again. */
  void deferAfter(int rows) {
    List<Outcome> left = last.values().stream().skip(rows).toList();
    List<Key> keys = left.stream().map(Outcome::key).toList();
    deferrals.addAll(Deferral.of(Lookup.byKey(plan), keys));
    keys.forEach(last::remove);
    left.forEach(outcome -> count(outcome, -1));
  }

  private void count(Outcome outcome, long step) {
    if (outcome instanceof Outcome.Kept) {
      kept += step;
    } else if (outcome instanceof Outcome.Dropped dropped && !dropped.rule().isEmpty()) {
      counts.merge(Counts.DROPPED_BY + dropped.rule(), step, Long::sum);
    } else if (outcome instanceof Outcome.Deleted || outcome instanceof Outcome.Retracted) {
      counts.merge(Counts.DELETED, step, Long::sum);
    }
  }

  public Plan plan() {
    return plan;
  }

  /** Whether a {@link RefusalProbe} has found that this error does not hit every row. */
  boolean isProbed(String error) {
    return probedErrors.contains(error);
  }

  void markProbed(String error) {
    probedErrors.add(error);
  }

  @Nullable MessageRange messages() {
    return messages;
  }

  String target() {
    return plan.name();
  }

  public Collection<Outcome> outcomes() {
    return plan.keyless() ? keyless : last.values();
  }

  /** The counts, less the kept rows that the target then refused. */
  List<Counts.Row> counts(int refused) {
    return Stream.concat(
            counts.entrySet().stream(), Stream.of(Map.entry(Counts.KEPT, kept - refused)))
        .map(count -> new Counts.Row(target(), count.getKey(), count.getValue()))
        .filter(count -> count.total() > 0)
        .toList();
  }

  /** Keeps the old values of some columns from a sink, which is told that they were NULL. */
  void withhold(List<Output> columns) {
    withheld = columns;
  }

  List<Output> withheld() {
    return withheld;
  }
}
