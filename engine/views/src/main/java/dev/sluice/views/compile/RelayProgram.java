package dev.sluice.views.compile;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.views.bind.Relation;
import dev.sluice.views.bind.Source;
import dev.sluice.views.program.Field;
import dev.sluice.views.program.Program;
import dev.sluice.views.program.Shape;
import java.util.List;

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
    Queue changes = queue(plan.source(), plan.keyColumns(), plan.ownColumns());
    Program.Input view =
        new Program.Input(plan.source().name(), Column.names(plan.ownColumns()), changes.capture());
    Program.Input mirror =
        new Program.Input(
            plan.target().name(),
            List.of(),
            queue(plan.target(), plan.storedKey(), plan.storedKey()).capture());
    return new Program(
        Shape.of(plan),
        "",
        List.of(new Program.Table(changes.table(), changes.definition(), "")),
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

  private static Queue queue(TableSchema table, List<Column> key, List<Column> read) {
    List<Field> keyFields = key.stream().map(Field::of).toList();
    Source source =
        new Source(
            "s", "s", new Relation(0, "", table.name().sql(), "", List.of(), keyFields), false);
    read.stream().map(Field::of).forEach(source.used()::add);
    return new Queue(Program.OWN + "q0", source, keyFields, Queue.Kind.VERSIONS);
  }
}
