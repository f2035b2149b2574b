package dev.sluice.proof.verify;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.RowView;
import dev.sluice.database.store.Rejects;
import dev.sluice.database.store.Store;
import dev.sluice.proof.compare.Difference;
import dev.sluice.proof.compare.Finding;
import dev.sluice.proof.compare.Throttle;
import dev.sluice.store.Cells;
import dev.sluice.store.Layout;
import dev.sluice.store.MirrorView;
import dev.sluice.store.MirrorViews;
import dev.sluice.store.RowKey;
import dev.sluice.store.RowStore;
import dev.sluice.store.RowStoreType;
import dev.sluice.store.Stores;
import dev.sluice.store.Suspects;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The second half of {@code verify} or the audit on a store that holds rows. The first compares the
 * source with the mirror; this compares the mirror, and its counts, with what the store holds.
 */
public final class SinkVerification {

  private final Plan plan;
  private final Account target;
  private final Store store;
  private final CourierLine courier;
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
    this.store = store;
    this.courier = new CourierLine(store, target, plan);
    this.repair = repair;
    this.throttle = throttle;
    this.progress = progress;
    this.found = found;
  }

  /** Takes the sink as the file has it now, whose settings may be newer than the plan's. */
  public Verdict run(Sink sink) throws InterruptedException {
    String undecided = "";
    RowStoreType type = Stores.holding(sink).orElseThrow();
    Layout layout = Layout.of(plan).withSink(sink);
    try (RowStore stored = type.connect(layout);
        MirrorViews derived = type.derivedViews(plan, target)) {
      compare(new RowView(store.session(), plan, type.format(layout)), stored);
      for (MirrorView view : derived.all()) {
        compare(view, stored);
      }
    } catch (Refusal e) {
      undecided = String.valueOf(e.getMessage());
    }
    return new Verdict(plan.name(), compared, counts, repaired, undecided, "", true);
  }

  private void compare(MirrorView view, RowStore stored) throws InterruptedException {
    Suspects.find(
        view,
        stored,
        (suspects, rows, read) -> {
          settle(view, stored, suspects);
          compared += rows;
          pace(read);
        });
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
    Set<RowKey> mendable = Maps.filterValues(wrong, SinkVerification::isMendable).keySet();
    if (repair && !mendable.isEmpty()) {
      courier.repair(view, mendable);
      repaired +=
          mendable.size()
              - rule(view, stored, mendable).values().stream()
                  .filter(SinkVerification::isMendable)
                  .count();
    }
  }

  /** The courier tries refused rows again by itself. */
  private static boolean isMendable(Finding finding) {
    return finding.kind() != Difference.Kind.REFUSED;
  }

  /**
   * While no parcel leaves the outbox, it holds every change that the mirror has and the store may
   * lack. So any other row must be equal on both sides. A row that it does hold will be written
   * whole.
   */
  private Map<RowKey, Finding> rule(MirrorView view, RowStore stored, Collection<RowKey> keys)
      throws InterruptedException {
    courier.awaitDelivery();
    return courier.holdingParcels(
        () -> {
          Map<RowKey, Cells> actual = stored.read(view.table(), keys);
          Map<RowKey, Finding> wrong = differences(view, keys, view.read(keys), actual);
          if (!wrong.isEmpty()) {
            wrong.keySet().removeAll(courier.onTheirWay(view, wrong.keySet()));
            markRefused(wrong);
          }
          return wrong;
        });
  }

  private void markRefused(Map<RowKey, Finding> wrong) {
    List<String> missing =
        wrong.entrySet().stream()
            .filter(row -> row.getValue().kind() == Difference.Kind.MISSING)
            .map(row -> Rejects.storeId(row.getKey()))
            .toList();
    for (List<String> ids : Lists.partition(missing, Rejects.PAGE)) {
      for (Rejects.Row reject : store.rejects().find(plan.name(), ids)) {
        wrong.put(
            reject.storeKey().orElseThrow(),
            new Finding(
                Difference.Kind.REFUSED,
                reject.shownKey(),
                reject.column().isEmpty() ? List.of() : List.of(reject.column()),
                reject.reason()));
      }
    }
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
