package dev.sluice.database.write;

import dev.sluice.core.lane.MessageRange;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.Key;
import dev.sluice.database.store.Counts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Consecutive outcomes under one plan, reduced to the last for each key if there is one. */
public final class TableBatch {
  private final Plan plan;
  private final @Nullable MessageRange messages;
  private final Map<Key, Outcome> last = new LinkedHashMap<>();
  private final List<Outcome> keyless = new ArrayList<>();
  private final Map<String, Long> counts = new TreeMap<>();
  private final Set<Integer> probedErrors = new HashSet<>();

  public TableBatch(Plan plan) {
    this(plan, null);
  }

  /** Takes the messages of a JSON topic that the outcomes come from, if they do. */
  public TableBatch(Plan plan, @Nullable MessageRange messages) {
    this.messages = messages;
    this.plan = plan;
  }

  public void add(List<Outcome> outcomes) {
    long kept = 0;
    for (Outcome outcome : outcomes) {
      if (plan.keyless()) {
        keyless.add(outcome);
      } else if (last.put(outcome.key(), outcome) != null) {
        // Keys that are equal only to the database must be written in the order of their changes.
        last.remove(outcome.key());
        last.put(outcome.key(), outcome);
      }
      if (outcome instanceof Outcome.Kept) {
        kept++;
      } else if (outcome instanceof Outcome.Dropped dropped) {
        counts.merge(Counts.DROPPED_BY + dropped.rule(), 1L, Long::sum);
      } else if (outcome instanceof Outcome.Deleted || outcome instanceof Outcome.Retracted) {
        counts.merge(Counts.DELETED, 1L, Long::sum);
      }
    }
    counts.merge(Counts.KEPT, kept, Long::sum);
  }

  public Plan plan() {
    return plan;
  }

  /** Whether a {@link RefusalProbe} has found that this error does not hit every row. */
  boolean isProbed(int error) {
    return probedErrors.contains(error);
  }

  void markProbed(int error) {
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
    return counts.entrySet().stream()
        .map(
            count ->
                new Counts.Row(
                    target(),
                    count.getKey(),
                    count.getValue() - (count.getKey().equals(Counts.KEPT) ? refused : 0)))
        .filter(count -> count.total() > 0)
        .toList();
  }
}
