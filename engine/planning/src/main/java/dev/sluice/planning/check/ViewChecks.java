package dev.sluice.planning.check;

import dev.sluice.core.pipeline.Edition;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Catalog;
import dev.sluice.database.store.Store;
import dev.sluice.planning.Planner;
import dev.sluice.planning.Proposal;
import dev.sluice.planning.ownership.Ownership;
import dev.sluice.planning.view.ViewPlanner;
import dev.sluice.views.compile.Typist;
import dev.sluice.views.dialect.ViewDialect;
import dev.sluice.views.program.Program;
import dev.sluice.views.run.Installer;
import java.util.ArrayList;
import java.util.List;

/** What the target server has against a pipeline's views, and what they would add to it. */
final class ViewChecks {
  private final List<Problem> refusals = new ArrayList<>();
  private final List<Problem> stops = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final Pipeline pipeline;
  private final Store store;
  private final Catalog catalog;

  /** Takes the proposals that have been made already. */
  ViewChecks(Pipeline pipeline, Planner planner, List<Proposal> proposals, Store store) {
    this.pipeline = pipeline;
    this.store = store;
    this.catalog = new Catalog(store.session());
    try (ViewPlanner views = ViewPlanner.proposing(pipeline, planner)) {
      pipeline.views().forEach(view -> check(view, views, proposals));
    }
    if (!pipeline.views().isEmpty()) {
      notes.add(
          "Views keep rows in the database sluice, unfiltered ones among them. Let no analyst's account read it.");
    }
  }

  List<Problem> refusals() {
    return refusals;
  }

  List<Problem> stops() {
    return stops;
  }

  List<String> notes() {
    return notes;
  }

  /** Whether it has been installed as it is written now. */
  static boolean hasRun(TableEntry view, Store store) {
    return store
        .views()
        .map(all -> all.of(view.name()))
        .filter(row -> Edition.idOf(view).equals(row.entryId()))
        .isPresent();
  }

  private void check(TableEntry view, ViewPlanner views, List<Proposal> proposals) {
    new Ownership(pipeline.name(), store).checkView(view).ifPresent(refusals::add);
    refusals.addAll(new SinkChecks(store).check(view, null));
    if (!ViewDialect.of(store.session()).server(store.session()).mayReplace(view.to())) {
      refusals.add(
          view.problem(
              "to",
              "The target account may not create, write and replace " + view.to() + ".",
              store.session().server().grantRemedy(view.to().database())));
    }
    try {
      describe(view, views.plan(view), proposals);
    } catch (Refusal e) {
      (hasRun(view, store) ? stops : refusals).addAll(e.problems());
    } catch (ViewPlanner.Unready e) {
      notes.add(view.name() + " was not checked. " + e.getMessage());
    } catch (Typist.Homeless e) {
      notes.add(
          view.name() + " is checked when it starts, since the database sluice is not there yet.");
    }
  }

  private void describe(TableEntry view, Program program, List<Proposal> proposals) {
    List<String> tables = new ArrayList<>();
    pipeline
        .withPrivateInputs(view)
        .filter(TableEntry::isPrivate)
        .forEach(table -> tables.add(table.to() + " (of " + table.source() + ")"));
    program.tables().stream()
        .map(Program.Table::purpose)
        .filter(purpose -> !purpose.isEmpty())
        .forEach(tables::add);
    if (!tables.isEmpty()) {
      notes.add(view.name() + " needs these private tables: " + String.join("; ", tables) + ".");
    }
    for (Program.Lookup lookup : program.indexes()) {
      TableSchema table =
          catalog
              .table(lookup.table())
              .or(
                  () ->
                      proposals.stream()
                          .map(proposal -> proposal.plan().target())
                          .filter(target -> target.name().equals(lookup.table()))
                          .findFirst())
              .orElse(null);
      if (table == null || Installer.lacks(table, lookup)) {
        notes.add(view.name() + " adds an index on " + lookup.table() + " " + lookup.parts() + ".");
      }
    }
  }
}
