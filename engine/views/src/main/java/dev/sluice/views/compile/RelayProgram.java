package dev.sluice.views.compile;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Dialect;
import dev.sluice.views.bind.Relation;
import dev.sluice.views.bind.Source;
import dev.sluice.views.dialect.ViewDialect;
import dev.sluice.views.program.Field;
import dev.sluice.views.program.Program;
import java.util.List;
import java.util.function.Function;

/**
 * The program that queues a view's changed keys for a sink. Its one step is run by the sink's
 * writer.
 */
public final class RelayProgram {
  private RelayProgram() {}

  /**
   * Takes a plan from the view's table to the sink's mirror. A build also queues the mirror's keys,
   * so that stale ones go.
   */
  public static Program of(Plan plan) {
    ViewDialect dialect = ViewDialect.of(Dialect.of(plan).kind());
    Queue changes = queue(dialect, plan.source(), plan.keyColumns(), plan.ownColumns());
    Program.Input view =
        new Program.Input(plan.source().name(), Column.names(plan.ownColumns()), changes.capture());
    Program.Input mirror =
        new Program.Input(
            plan.target().name(),
            List.of(),
            queue(dialect, plan.target(), plan.storedKey(), plan.storedKey()).capture());
    return new Program(
        dialect.shape(plan),
        null,
        List.of(changes.definition()),
        List.of(),
        List.of(view),
        List.of(),
        List.of(view, mirror),
        List.of(
            new Program.Step(
                changes.table(), false, changes.shown(), "", List.of(), false, List.of())),
        plan.id(),
        false,
        List.of());
  }

  private static Queue queue(
      ViewDialect dialect, TableSchema table, List<Column> key, List<Column> read) {
    Function<Column, Field> field =
        column ->
            dialect.field(
                new Column(
                    column.name(),
                    dialect.base().columns().typeFor(column.type()),
                    column.nullable()));
    List<Field> keyFields = key.stream().map(field).toList();
    Source source =
        new Source(
            "s",
            "s",
            new Relation(
                dialect, 0, "", dialect.base().name(table.name()), "", List.of(), keyFields),
            false);
    read.stream().map(field).forEach(source.used()::add);
    return new Queue(Program.OWN + "q0", source, keyFields, Queue.Kind.VERSIONS);
  }
}
