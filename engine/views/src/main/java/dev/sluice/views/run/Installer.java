package dev.sluice.views.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.core.format.StoredJson;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Catalog;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Session;
import dev.sluice.database.store.Readers;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.Views;
import dev.sluice.views.dialect.ViewDialect;
import dev.sluice.views.dialect.ViewServer;
import dev.sluice.views.program.Program;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Creates a view's tables, and has the changes of its inputs queued. Its writer then builds it. */
public record Installer(Store store, String pipeline) {

  /** Replaces any earlier build. It may be repeated after a failure at any point. */
  public void install(String name, Program program, String id, String entryId, String comment) {
    Views views = store.views().orElseThrow();
    Session session = store.session();
    TableName target = program.shape().table();

    Optional.ofNullable(views.of(name)).ifPresent(earlier -> views.dismantle(earlier, store));
    store.readers().removeTouchedBy(target, "RENAME");
    store.targetStates().claim(name, pipeline);

    store.rejects().clear(name);
    views.begin(name, pipeline, UUID.randomUUID().toString().substring(24), entryId);
    Build build = new Build(requireNonNull(views.of(name)), program);
    Catalog catalog = new Catalog(session);
    for (Program.Lookup lookup : program.indexes()) {
      if (catalog.table(lookup.table()).filter(table -> lacks(table, lookup)).isPresent()) {
        server()
            .addIndex(
                lookup.table(),
                ViewServer.indexName(lookup.table(), lookup.parts()),
                lookup.parts());
      }
    }
    program.tables().forEach(table -> server().create(build.own(table.name()), table, ""));
    Optional.ofNullable(program.target()).ifPresent(table -> createTarget(build, table, comment));
    session.inTransaction(
        () -> {
          session.execute(session.dialect().newQueueTag());
          program.seeds().forEach(seed -> session.execute(build.sql(seed)));
        });
    register(build);
    if (!views.start(build.row(), id, StoredJson.write(program))) {
      // Its entry has been removed meanwhile.
      views.dismantle(build.row(), store);
    }
  }

  /** Whether a table has no index that will do for a view. */
  public static boolean lacks(TableSchema table, Program.Lookup lookup) {
    int width = lookup.columns().size();
    String name = ViewServer.indexName(lookup.table(), lookup.parts());
    return table.indexes().stream()
        .noneMatch(
            index ->
                index.name().equals(name)
                    || (width > 0
                        && index.ordered()
                        && index.parts().size() >= width
                        && index.columns().subList(0, width).containsAll(lookup.columns())));
  }

  private ViewServer server() {
    return ViewDialect.of(store.session()).server(store.session());
  }

  private void createTarget(Build build, Program.Table table, String comment) {
    Session session = store.session();
    Catalog catalog = new Catalog(session);
    TableName target = build.target();
    // It may have been a table's target.
    store.targetStates().savePlan(target.toString(), null);
    Optional<TableSchema> present = catalog.table(target);
    if (!catalog.hasDatabase(target.database())) {
      session.execute(session.dialect().ddl(session).createDatabase(target.database()));
    }
    TableName written = present.isPresent() ? build.successor() : target;
    server().create(written, table, comment);
    present.ifPresent(old -> server().prepare(written, old));
  }

  /**
   * Then waits for each transaction that may have looked for readers and not found these: of a
   * lane, of a view beneath, or of the bridge. Each holds one row's lock from before it looks.
   */
  private void register(Build build) {
    List<Program.Input> inputs = build.program().inputs();
    for (int i = 0; i < inputs.size(); i++) {
      Program.Input input = inputs.get(i);
      store
          .readers()
          .add(
              new Readers.Row(
                  input.table().toString(),
                  build.row().build(),
                  i,
                  input.columns().stream()
                      .map(store.session().dialect()::quote)
                      .collect(joining("\n")),
                  build.sql(input.capture())));
    }
    IntStream.range(0, store.checkpoints().all(pipeline).size())
        .forEach(lane -> outwait(() -> store.checkpoints().await(pipeline, lane)));
    for (TableName input : build.program().reads()) {
      outwait(() -> store.views().orElseThrow().lock(input.toString()));
      outwait(() -> store.targetStates().lock(input.toString()));
    }
  }

  private static void outwait(Supplier<@Nullable Object> lock) {
    while (true) {
      try {
        var unused = lock.get();
        return;
      } catch (DatabaseException e) {
        if (!e.lockedOut() || Thread.currentThread().isInterrupted()) {
          throw e;
        }
      }
    }
  }
}
