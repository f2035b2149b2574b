package dev.sluice.proof.verify;

import com.google.common.collect.Iterables;
import dev.sluice.core.delivery.Layout;
import dev.sluice.core.hbase.Cells;
import dev.sluice.core.hbase.Counters;
import dev.sluice.core.hbase.HBaseClient;
import dev.sluice.core.hbase.HBaseLibrary;
import dev.sluice.core.pipeline.HBaseOptions;
import dev.sluice.core.pipeline.RowKey;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.Session;
import dev.sluice.database.mirror.CountView;
import dev.sluice.database.mirror.MirrorView;
import dev.sluice.database.mirror.RowView;
import dev.sluice.database.store.Store;
import dev.sluice.proof.compare.Difference;
import dev.sluice.proof.compare.Finding;
import dev.sluice.proof.compare.Throttle;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The second half of {@code verify} or the audit on an HBase target. The first compares the source
 * with the mirror; this compares the mirror, and its counts, with what HBase holds.
 */
public final class HBaseVerification {
  private static final int KEYS_AT_ONCE = 500;

  private final Plan plan;
  private final Session session;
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
  public HBaseVerification(
      String pipeline,
      Plan plan,
      Store store,
      boolean repair,
      Throttle throttle,
      Consumer<String> progress,
      Consumer<Finding> found) {
    this.plan = plan;
    this.session = store.session();
    this.clock = new ParcelClock(store, pipeline, plan.target().name().table());
    this.repair = repair;
    this.throttle = throttle;
    this.progress = progress;
    this.found = found;
  }

  public Verdict run(HBaseOptions options) throws InterruptedException {
    String undecided = "";
    try (HBaseClient hbase = HBaseLibrary.INSTALLED.connect(options)) {
      compare(new RowView(session, plan), hbase);
      if (!Counters.among(plan.storedColumns()).isEmpty()) {
        compare(new CountView(session, plan.target().name(), Layout.of(plan)), hbase);
      }
    } catch (Refusal e) {
      undecided = String.valueOf(e.getMessage());
    }
    return new Verdict(plan.name(), compared, counts, repaired, undecided, "", true);
  }

  /** The two sides sort their keys differently, so each is scanned and looked up in the other. */
  private void compare(MirrorView view, HBaseClient hbase) throws InterruptedException {
    view.scan(
        rows -> {
          Map<RowKey, Cells> actual = hbase.read(view.table(), rows.keySet());
          settle(view, hbase, differences(view, rows.keySet(), rows, actual).keySet());
          compared += rows.size();
          pace(rows.size());
        });
    for (List<RowKey> keys = hbase.keysAfter(view.table(), null, KEYS_AT_ONCE);
        !keys.isEmpty();
        keys = hbase.keysAfter(view.table(), Iterables.getLast(keys), KEYS_AT_ONCE)) {
      List<RowKey> strangers = new ArrayList<>(keys);
      strangers.removeAll(view.read(keys).keySet());
      settle(view, hbase, strangers);
      pace(keys.size());
    }
  }

  private void pace(int rows) throws InterruptedException {
    throttle.rest(rows, 0, System.nanoTime() - pacedAtNanos);
    pacedAtNanos = System.nanoTime();
    showProgress();
  }

  private void showProgress() {
    progress.accept(Throttle.progress(compared, 0) + " in HBase");
  }

  private void settle(MirrorView view, HBaseClient hbase, Collection<RowKey> suspects)
      throws InterruptedException {
    Map<RowKey, Finding> wrong = suspects.isEmpty() ? Map.of() : rule(view, hbase, suspects);
    for (Finding finding : wrong.values()) {
      counts.merge(finding.kind(), 1L, Long::sum);
      found.accept(finding);
    }
    if (repair && !wrong.isEmpty()) {
      List<HBaseClient.Write> writes = view.writes(wrong.keySet(), clock.takeStamp());
      // The audit ends here if its plan has. A later plan's writes have higher stamps.
      showProgress();
      hbase.write(view.table(), writes);
      repaired += wrong.size() - rule(view, hbase, wrong.keySet()).size();
    }
  }

  /**
   * A row that the stream has not written since the ruling began must be equal on both sides. One
   * that it has written was written whole.
   */
  private Map<RowKey, Finding> rule(MirrorView view, HBaseClient hbase, Collection<RowKey> keys)
      throws InterruptedException {
    long start = clock.takeStamp();
    Map<RowKey, Cells> expected = view.read(keys);
    clock.awaitDelivery();
    Map<RowKey, Finding> wrong = differences(view, keys, expected, hbase.read(view.table(), keys));
    if (!wrong.isEmpty()) {
      // A count can include a change whose own parcel is still on its way.
      clock.awaitDelivery();
      wrong
          .keySet()
          .removeAll(hbase.writtenBetween(view.table(), wrong.keySet(), start, clock.lastStamp()));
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
