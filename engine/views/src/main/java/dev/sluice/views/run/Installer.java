package dev.sluice.views.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import dev.sluice.core.format.StoredJson;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Catalog;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Fault;
import dev.sluice.database.Session;
import dev.sluice.database.store.Readers;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.Views;
import dev.sluice.views.program.Program;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Creates a view's tables, and has the changes of its inputs queued. Its writer then builds it. */
public record Installer(Store store, String pipeline) {
  private static final String OPTIONS = " ENGINE = InnoDB ROW_FORMAT = DYNAMIC";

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
      catalog
          .table(lookup.table())
          .flatMap(table -> addition(lookup, table))
          .ifPresent(session::executeWithoutTimeout);
    }
    program
        .tables()
        .forEach(
            table ->
                session.execute(
                    build.sql(
                        "CREATE TABLE " + table.name() + " " + table.definition() + OPTIONS)));
    if (!program.feedsSink()) {
      createTarget(build, comment);
    }
    session.execute("SET @tag = UUID_SHORT()");
    program.seeds().forEach(seed -> session.execute(build.sql(seed)));
    register(build);
    if (!views.start(build.row(), id, StoredJson.write(program))) {
      // Its entry has been removed meanwhile.
      views.dismantle(build.row(), store);
    }
  }

  /** The statement that adds an index which a view needs, unless the table has one that will do. */
  public static Optional<String> addition(Program.Lookup lookup, TableSchema table) {
    int width = lookup.columns().size();
    String name =
        Program.INDEX
            + Hashing.sha256().hashString(lookup.parts(), UTF_8).toString().substring(0, 8);
    boolean served =
        table.indexes().stream()
            .anyMatch(
                index ->
                    index.name().equals(name)
                        || (index.ordered()
                            && index.parts().size() >= width
                            && index.columns().subList(0, width).containsAll(lookup.columns())));
    return served
        ? Optional.empty()
        : Optional.of(
            "ALTER TABLE " + lookup.table().sql() + " ADD INDEX " + name + " " + lookup.parts());
  }

  private void createTarget(Build build, String comment) {
    Session session = store.session();
    Catalog catalog = new Catalog(session);
    TableName target = build.target();
    // It may have been a table's target.
    store.targetStates().savePlan(target.toString(), null);
    Optional<TableSchema> present = catalog.table(target);
    if (!catalog.hasDatabase(target.database())) {
      session.execute("CREATE DATABASE IF NOT EXISTS " + TableName.quote(target.database()));
    }
    TableName written = present.isPresent() ? build.successor() : target;
    session.execute(
        "CREATE TABLE "
            + written.sql()
            + " "
            + build.program().target()
            + OPTIONS
            + " COMMENT = '"
            + comment
            + "'");
    present.ifPresent(table -> carryIndexes(table, written));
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
                  input.columns().stream().map(TableName::quote).collect(joining("\n")),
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

  /**
   * Gives the successor each ordinary index that users have added, if its columns still take it.
   */
  private void carryIndexes(TableSchema old, TableName successor) {
    for (Index index : old.indexes()) {
      if (!index.primary() && index.ordered() && !index.name().startsWith(Program.INDEX)) {
        try {
          store
              .session()
              .execute(
                  index.parts().stream()
                      .map(
                          part ->
                              TableName.quote(part.column())
                                  + (part.prefix() > 0 ? "(" + part.prefix() + ")" : ""))
                      .collect(
                          joining(
                              ", ",
                              "ALTER TABLE "
                                  + successor.sql()
                                  + " ADD INDEX "
                                  + TableName.quote(index.name())
                                  + " (",
                              ")")));
        } catch (DatabaseException e) {
          if (Fault.isPassing(e)) {
            throw e;
          }
          LoggerFactory.getLogger(Installer.class)
              .warn("{} loses its index {}: {}", old.name(), index.name(), e.getMessage());
        }
      }
    }
  }
}
