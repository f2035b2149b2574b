package dev.sluice.proof.verify;

import com.google.common.collect.Iterables;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.store.Store;
import dev.sluice.proof.compare.Difference;
import dev.sluice.proof.compare.Finding;
import dev.sluice.proof.compare.Throttle;
import dev.sluice.store.Cells;
import dev.sluice.store.MirrorView;
import dev.sluice.store.MirrorViews;
import dev.sluice.store.RowKey;
import dev.sluice.store.RowStore;
import dev.sluice.store.RowStoreType;
import dev.sluice.store.Stores;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The second half of {@code verify} or the audit on a store that holds rows. The first compares the
 * source with the mirror; this compares the mirror, and its counts, with what the store holds.
 */
public final class SinkVerification {
  private static final int KEYS_AT_ONCE = 500;

  private final Plan plan;
  private final Account target;
  private final ParcelClock clock;
  private final boolean repair;
  private final Throttle throttle;
  private final Consumer<String> progress;
  private final Consumer<Finding> found;
  private final Map<Difference.Kind, Long> counts = new EnumMap<>(Difference.Kind.class);
  private long compared;
  private long repaired;
  private long pacedAtNanos = System.nanoTime();

  /** Takes the plan that the mirror was written under. */
  public SinkVerification(
      Pipeline pipeline,
      Plan plan,
      Store store,
      boolean repair,
      Throttle throttle,
      Consumer<String> progress,
      Consumer<Finding> found) {
    this.plan = plan;
    this.target = pipeline.target();
    this.clock = new ParcelClock(store, pipeline.name(), plan.target().name().table());
    this.repair = repair;
    this.throttle = throttle;
    this.progress = progress;
    this.found = found;
  }

  /** Takes the sink as the file has it now, whose settings may be newer than the plan's. */
  public Verdict run(Sink sink) throws InterruptedException {
    String undecided = "";
    RowStoreType type = Stores.holding(sink).orElseThrow();
    try (RowStore stored = type.connect(sink);
        MirrorViews views = type.views(plan, target)) {
      for (MirrorView view : views.all()) {
        compare(view, stored);
      }
    } catch (Refusal e) {
      undecided = String.valueOf(e.getMessage());
    }
    return new Verdict(plan.name(), compared, counts, repaired, undecided, "", true);
  }

  /** The two sides sort their keys differently, so each is scanned and looked up in the other. */
  private void compare(MirrorView view, RowStore stored) throws InterruptedException {
    view.scan(
        rows -> {
          Map<RowKey, Cells> actual = stored.read(view.table(), rows.keySet());
          settle(view, stored, differences(view, rows.keySet(), rows, actual).keySet());
          compared += rows.size();
          pace(rows.size());
        });
    for (List<RowKey> keys = stored.keysAfter(view.table(), null, KEYS_AT_ONCE);
        !keys.isEmpty();
        keys = stored.keysAfter(view.table(), Iterables.getLast(keys), KEYS_AT_ONCE)) {
      List<RowKey> strangers = new ArrayList<>(keys);
      strangers.removeAll(view.read(keys).keySet());
      settle(view, stored, strangers);
      pace(keys.size());
    }
  }

  private void pace(int rows) throws InterruptedException {
    throttle.rest(rows, 0, System.nanoTime() - pacedAtNanos);
    pacedAtNanos = System.nanoTime();
    showProgress();
  }

  private void showProgress() {
    progress.accept(Throttle.progress(compared, 0) + " in " + plan.sink());
  }

  private void settle(MirrorView view, RowStore stored, Collection<RowKey> suspects)
      throws InterruptedException {
    Map<RowKey, Finding> wrong = suspects.isEmpty() ? Map.of() : rule(view, stored, suspects);
    for (Finding finding : wrong.values()) {
      counts.merge(finding.kind(), 1L, Long::sum);
      found.accept(finding);
    }
    if (repair && !wrong.isEmpty()) {
      List<RowStore.Write> writes = view.writes(wrong.keySet(), clock.takeStamp());
      // The audit ends here if its plan has. A later plan's writes have higher stamps.
      showProgress();
      stored.write(view.table(), writes);
      repaired += wrong.size() - rule(view, stored, wrong.keySet()).size();
    }
  }

  /**
   * A row that the stream has not written since the ruling began must be equal on both sides. One
   * that it has written was written whole.
   */
  private Map<RowKey, Finding> rule(MirrorView view, RowStore stored, Collection<RowKey> keys)
      throws InterruptedException {
    long start = clock.takeStamp();
    Map<RowKey, Cells> expected = view.read(keys);
    clock.awaitDelivery();
    Map<RowKey, Finding> wrong = differences(view, keys, expected, stored.read(view.table(), keys));
    if (!wrong.isEmpty()) {
      // A count can include a change whose own parcel is still on its way.
      clock.awaitDelivery();
      wrong
          .keySet()
          .removeAll(stored.writtenBetween(view.table(), wrong.keySet(), start, clock.lastStamp()));
    }
    return wrong;
  }

  private static Map<RowKey, Finding> differences(
      MirrorView view,
      Collection<RowKey> keys,
      Map<RowKey, Cells> expected,
      Map<RowKey, Cells> actual) {
    Map<RowKey, Finding> findings = new LinkedHashMap<>();
    for (RowKey key : keys) {
      Cells right = expected.getOrDefault(key, Cells.NONE);
      Cells held = actual.getOrDefault(key, Cells.NONE);
      List<String> columns = right.differences(held);
      if (columns.isEmpty()) {
        continue;
      }
      Difference.Kind kind =
          held.isEmpty()
              ? Difference.Kind.MISSING
              : right.isEmpty() ? Difference.Kind.EXTRA : Difference.Kind.DIFFERENT;
      findings.put(
          key,
          new Finding(
              kind, view.show(key), kind == Difference.Kind.DIFFERENT ? columns : List.of(), ""));
    }
    return findings;
  }
}
