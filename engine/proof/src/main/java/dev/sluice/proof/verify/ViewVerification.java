package dev.sluice.proof.verify;

import static java.util.Objects.requireNonNull;

import dev.sluice.core.pipeline.Edition;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.report.TableReport;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.Views;
import dev.sluice.planning.cleaning.Cleaner;
import dev.sluice.planning.view.Relays;
import dev.sluice.proof.compare.Comparison;
import dev.sluice.proof.compare.Difference;
import dev.sluice.proof.compare.Finding;
import dev.sluice.proof.compare.Refusals;
import dev.sluice.proof.compare.Throttle;
import dev.sluice.store.Stores;
import dev.sluice.views.program.Program;
import dev.sluice.views.run.Build;
import dev.sluice.views.run.QuietMoment;
import dev.sluice.views.run.ViewComparison;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** One run of verify on a view: its SELECT and its target are compared in one snapshot. */
public final class ViewVerification {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Pipeline pipeline;
  private final TableEntry view;
  private final Store store;
  private final BridgeLine bridge;
  private final Consumer<String> progress;

  public ViewVerification(
      Pipeline pipeline, TableEntry view, Store store, Consumer<String> progress) {
    this.pipeline = pipeline;
    this.view = view;
    this.store = store;
    this.bridge = new BridgeLine(pipeline.name(), store);
    this.progress = progress;
  }

  /**
   * A repair builds the view anew, since its private tables may be what is wrong. The verdict is
   * recorded.
   */
  public Verdict run(boolean repair, Consumer<Finding> found) throws InterruptedException {
    try {
      Verdict verdict = compare(found);
      if (repair && verdict.differences() > 0 && bridge.running()) {
        Views views = store.views().orElseThrow();
        views.discard(requireNonNull(views.of(view.name())));
        long left = compare(finding -> {}).differences();
        verdict =
            new Verdict(
                view.name(),
                verdict.rows(),
                verdict.counts(),
                Math.max(0, verdict.differences() - left),
                "",
                "",
                true);
      }
      Sink sink = view.sink();
      if (sink != null && Stores.holdsRows(sink)) {
        Plan plan = store.targetStates().plan(view.name()).orElseThrow();
        verdict =
            verdict.and(
                new SinkVerification(
                        pipeline,
                        plan,
                        store,
                        repair && bridge.running(),
                        Throttle.DEFAULT,
                        progress,
                        found)
                    .run(sink));
      }
      if (verdict.isDecided()) {
        store.recordVerdict(view.name(), verdict.differences() - verdict.repaired());
      }
      return verdict;
    } catch (BridgeLine.Unanswered e) {
      return new Verdict(view.name(), 0, Map.of(), 0, String.valueOf(e.getMessage()), "", true);
    }
  }

  private Verdict compare(Consumer<Finding> found) throws InterruptedException {
    try (Store snapshot = Store.open(pipeline.target())) {
      Program program = awaitSnapshot(snapshot).program();
      if (program.feedsSink()) {
        return compareMirror(snapshot, found);
      }
      if (snapshot.rejects().count(view.name()) > 0) {
        throw new BridgeLine.Unanswered(
            "Its SELECT fails on some rows, which sluice rejects lists. Mend them, or the SELECT.");
      }
      Map<Difference.Kind, Long> counts = new EnumMap<>(Difference.Kind.class);
      long rows =
          new ViewComparison(snapshot.session(), program)
              .run(
                  gap ->
                      Map.of(
                              Difference.Kind.MISSING,
                              gap.expected() - gap.different(),
                              Difference.Kind.EXTRA,
                              gap.actual() - gap.different(),
                              Difference.Kind.DIFFERENT,
                              gap.different())
                          .forEach(
                              (kind, count) -> {
                                if (count > 0) {
                                  counts.merge(kind, count, Long::sum);
                                  found.accept(new Finding(kind, gap.key(), List.of(), ""));
                                }
                              }));
      return new Verdict(view.name(), rows, counts, 0, "", "", true);
    }
  }

  private Verdict compareMirror(Store snapshot, Consumer<Finding> found)
      throws InterruptedException {
    Plan plan = store.targetStates().plan(view.name()).orElseThrow();
    Map<Difference.Kind, Long> counts = new EnumMap<>(Difference.Kind.class);
    long rows =
        new Comparison(
                new Cleaner(plan, pipeline.maskKey()),
                plan.target(),
                new Relays(pipeline, snapshot).servers())
            .scan(
                differences ->
                    Refusals.mark(differences, plan, snapshot)
                        .forEach(
                            difference -> {
                              counts.merge(difference.kind(), 1L, Long::sum);
                              found.accept(Finding.of(difference, plan));
                            }),
                Throttle.DEFAULT);
    return new Verdict(
        view.name(),
        rows,
        counts,
        0,
        "",
        Stores.holdsRows(view.sink())
            ? ""
            : "This compares what was sent to " + view.sink() + ", not what it holds.",
        true);
  }

  private Build awaitSnapshot(Store snapshot) throws InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (true) {
      boolean running = bridge.running();
      Optional<TableReport> report =
          running ? bridge.awaitCalm(view.name(), progress) : Optional.empty();
      if (report.filter(table -> table.state() == TableReport.State.STOPPED).isPresent()) {
        throw new BridgeLine.Unanswered("It is stopped: " + report.get().detail());
      }
      Views.Row row = store.views().map(views -> views.of(view.name())).orElse(null);
      if (row != null && !row.entryId().equals(Edition.idOf(view))) {
        throw new BridgeLine.Unanswered(
            "It was built for another SELECT than the file has. Run sluice apply, or start the pipeline.");
      }
      Optional<Build> build =
          Optional.ofNullable(row)
              .filter(Views.Row::built)
              .flatMap(built -> Build.of(built, store));
      if (build.isPresent()
          && QuietMoment.begin(build.get(), snapshot.session(), pipeline.name(), store)) {
        return build.get();
      }
      if (report.isEmpty()
          || report.get().state() == TableReport.State.PAUSED
          || (build.isPresent() && Instant.now().isAfter(deadline))) {
        throw new BridgeLine.Unanswered(
            build.isEmpty()
                ? "It has not been built. Start the pipeline."
                : "Changes still wait for it, so it cannot be compared. Run verify when it has caught up.");
      }
      progress.accept("waiting while it catches up");
      Thread.sleep(500);
    }
  }
}
