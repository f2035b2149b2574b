package dev.sluice.bridge.work;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.core.pipeline.Edition;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.report.TableReport;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.Catalog;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.Views;
import dev.sluice.planning.ownership.Ownership;
import dev.sluice.planning.view.Relays;
import dev.sluice.planning.view.ViewPlanner;
import dev.sluice.views.compile.RelayProgram;
import dev.sluice.views.compile.Typist;
import dev.sluice.views.program.Program;
import dev.sluice.views.run.Build;
import dev.sluice.views.run.Installer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Installs each view once the tables that it reads are complete, and again whenever its program
 * changes or it has missed a change. The topology builds and writes it.
 */
public final class ViewKeeper implements Worker {
  private static final Logger LOG = LoggerFactory.getLogger(ViewKeeper.class);
  private static final Duration TICK = Duration.ofMillis(500);
  private static final Duration RETRY = Duration.ofSeconds(5);

  /** A view's program, or else why it has none; and what that was worked out from. */
  private record Planned(
      List<Object> basis, @Nullable Program program, String id, String refusal, Instant at) {}

  private final Workshop shop;
  private final Health health;
  private final Map<String, Planned> planned = new HashMap<>();
  private final Map<String, TableReport> reports = new ConcurrentHashMap<>();
  private final ViewLeftovers leftovers = new ViewLeftovers();

  public ViewKeeper(Workshop shop, Health health) {
    this.shop = shop;
    this.health = health;
  }

  /** Thread-safe. */
  public List<TableReport> reports() {
    return shop.pipeline().views().stream()
        .map(
            view ->
                reports.getOrDefault(view.name(), report(view, TableReport.State.SETTLING, "", 0)))
        .toList();
  }

  @Override
  public void run() throws InterruptedException {
    try (Store store = Store.open(shop.pipeline().target())) {
      store.session().waitingForLocks(1);
      while (true) {
        Pipeline pipeline = shop.pipeline();
        try {
          if (!pipeline.views().isEmpty()) {
            keep(pipeline, store);
          }
          leftovers.tidy(pipeline, store);
        } catch (DatabaseException e) {
          if (!e.lockedOut()) {
            throw e;
          }
        }
        Thread.sleep(TICK.toMillis());
      }
    }
  }

  private void keep(Pipeline pipeline, Store store) {
    Map<String, Views.Row> rows =
        Maps.uniqueIndex(store.views().orElseThrow().all(pipeline.name()), Views.Row::target);
    ListMultimap<TableName, TableTrack> tracks =
        Multimaps.index(shop.sequencer().entries(), track -> track.entry().to());
    try (ViewPlanner planner =
        new ViewPlanner(pipeline, entry -> store.targetStates().plan(entry.name()))) {
      for (TableEntry view : pipeline.views()) {
        TableReport report;
        try {
          report = keep(view, rows.get(view.name()), tracks, planner, store);
        } catch (Refusal e) {
          report = stop(view, String.valueOf(e.getMessage()));
        } catch (DatabaseException e) {
          if (e.connectionLost()) {
            throw e;
          }
          report =
              e.lockedOut()
                  ? report(view, TableReport.State.SETTLING, "it waits for a lock", 0)
                  : stop(view, "Its tables cannot be made or read: " + e.getMessage() + ".");
        }
        reports.put(view.name(), report);
      }
    }
  }

  private TableReport keep(
      TableEntry view,
      Views.@Nullable Row row,
      ListMultimap<TableName, TableTrack> tracks,
      ViewPlanner planner,
      Store store) {
    List<Object> basis = new ArrayList<>(view.meaning());
    basis.add(Optional.ofNullable(shop.pipeline().maskKey()));
    List<TableReport> inputs = new ArrayList<>();
    for (TableName input : ((Origin.Select) view.origin()).inputs().values()) {
      for (TableTrack track : tracks.get(input)) {
        inputs.add(track.report());
        basis.add(Optional.ofNullable(track.publication()));
      }
      Optional.ofNullable(reports.get(input.toString())).ifPresent(inputs::add);
      basis.add(Optional.ofNullable(planned.get(input.toString())).map(Planned::id));
      basis.add(Optional.ofNullable(reports.get(input.toString())).map(TableReport::state));
    }
    Optional<TableReport> unready =
        inputs.stream()
            .filter(
                input ->
                    input.state() != TableReport.State.LIVE
                        && input.state() != TableReport.State.PAUSED)
            .findFirst();
    boolean runs = row != null && row.runs();
    if (unready.isPresent() && !(runs && planned.containsKey(view.name()))) {
      return waitingFor(view, unready.get());
    }
    Planned plan =
        unready.isPresent()
            ? requireNonNull(planned.get(view.name()))
            : plan(view, basis, planner, store);
    Program program = plan.program;
    if (program != null
        && row != null
        && plan.id.equals(row.programId())
        && row.readers() == program.inputs().size()) {
      TableReport report = running(view, new Build(row, program), inputs, store);
      return inputs.stream()
          .filter(
              input ->
                  input.state() == TableReport.State.STOPPED
                      && report.state() == TableReport.State.LIVE)
          .findFirst()
          .map(input -> waitingFor(view, input))
          .orElse(report);
    }
    if (row != null && runs) {
      store.views().orElseThrow().dismantle(row, store);
    }
    if (program == null) {
      return report(view, TableReport.State.STOPPED, plan.refusal, 0);
    }
    if (unready.isPresent()) {
      return waitingFor(view, unready.get());
    }
    Ownership ownership = new Ownership(shop.pipeline().name(), store);
    Optional<Problem> foreign = ownership.checkView(view);
    if (foreign.isPresent()) {
      return stop(view, foreign.get().toString());
    }
    LOG.info("{}: building the view", view.name());
    if (view.isRelay()) {
      program = RelayProgram.of(new Relays(shop.pipeline(), store).prepare(view));
      plan = new Planned(basis, program, Build.idOf(program, store.session()), "", Instant.now());
      planned.put(view.name(), plan);
    }
    new Installer(store, shop.pipeline().name())
        .install(view.name(), program, plan.id, Edition.idOf(view), ownership.comment(view.to()));
    return report(view, TableReport.State.COPYING, "building", 0);
  }

  private Planned plan(TableEntry view, List<Object> basis, ViewPlanner planner, Store store) {
    Planned last = planned.get(view.name());
    if (last != null
        && last.basis.equals(basis)
        && (last.program != null || Instant.now().isBefore(last.at.plus(RETRY)))) {
      return last;
    }
    Planned next;
    try {
      Program program = planner.plan(view);
      next = new Planned(basis, program, Build.idOf(program, store.session()), "", Instant.now());
    } catch (Refusal | ViewPlanner.Unready | Typist.Homeless e) {
      next =
          new Planned(
              basis, null, "", stop(view, String.valueOf(e.getMessage())).detail(), Instant.now());
    }
    planned.put(view.name(), next);
    return next;
  }

  private TableReport running(TableEntry view, Build build, List<TableReport> inputs, Store store) {
    Views.Row row = build.row();
    long lag;
    try {
      lag =
          inputs.stream()
              .mapToLong(TableReport::lagSeconds)
              .reduce(build.lagSeconds(store.session()), Math::max);
    } catch (DatabaseException e) {
      if (e.missingOrDenied()) {
        store.views().orElseThrow().discard(row);
      }
      throw e;
    }
    String error = row.error();
    if (row.paused()) {
      return report(view, TableReport.State.PAUSED, "", lag);
    }
    if (error != null) {
      if (new Catalog(store.session()).table(view.to()).isEmpty()) {
        store.views().orElseThrow().discard(row);
      }
      return stop(view, error);
    }
    return row.built()
        ? report(view, TableReport.State.LIVE, "", lag)
        : report(
            view,
            TableReport.State.COPYING,
            String.format(Locale.ROOT, "building, %,d rows so far", row.swept()),
            0);
  }

  private static TableReport waitingFor(TableEntry view, TableReport input) {
    return input.state() == TableReport.State.STOPPED
        ? report(
            view,
            TableReport.State.STOPPED,
            "It reads " + input.target() + ", which is stopped.",
            0)
        : report(view, TableReport.State.SETTLING, "it waits for " + input.target(), 0);
  }

  private TableReport stop(TableEntry view, String reason) {
    TableReport last = reports.get(view.name());
    if (last == null || !last.detail().equals(reason)) {
      health.noteFault(view.name() + " is stopped: " + reason);
    }
    return report(view, TableReport.State.STOPPED, reason, 0);
  }

  private static TableReport report(
      TableEntry view, TableReport.State state, String detail, long lagSeconds) {
    return new TableReport(
        view.name(), Origin.Select.SOURCE, state, detail, lagSeconds, List.of(), 0);
  }
}
