package dev.sluice.views.dialect;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Catalog;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Ddl;
import dev.sluice.database.Fault;
import dev.sluice.database.Grants;
import dev.sluice.database.Session;
import dev.sluice.database.Sql;
import dev.sluice.views.program.Program;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A MySQL or MariaDB server that keeps views. */
record MySqlViewServer(Session session) implements ViewServer {
  private static final int SEVERAL_ROWS = 1242;
  private static final int BAD_PATTERN = 1139;

  /**
   * In the server's time zone, and a warning is no error. MariaDB's subquery cache would take texts
   * that differ in letter case for one, and its rewriting of EXISTS fails on some SELECTs.
   */
  @Override
  public void asWritten() {
    session.setUp(
        "SET time_zone = @@global.time_zone, group_concat_max_len = 1073741824,"
            + " sql_mode = 'ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION'"
            + " /*M!100500 , optimizer_switch = 'subquery_cache=off,exists_to_in=off' */");
  }

  @Override
  public void rowByRow() {
    asWritten();
    session.setUp("SET optimizer_switch = 'semijoin=off,materialization=off'");
  }

  /** A DELETE that names an alias needs a default database. */
  @Override
  public void forWriting() {
    session.setUp("USE sluice");
  }

  @Override
  public String settings() {
    return session
        .first("SELECT CONCAT(@@global.time_zone, @@global.div_precision_increment)")
        .orElseThrow();
  }

  @Override
  public void inUtc(Runnable statements) {
    session.execute("SET @zone = @@time_zone, time_zone = '+00:00'");
    try {
      statements.run();
    } finally {
      session.execute("SET time_zone = @zone");
    }
  }

  @Override
  public void forEachRow(String query, Consumer<List<@Nullable String>> visitor) {
    session.withoutTimeout(
        () ->
            session.stream(
                Sql.of(query),
                row -> {
                  visitor.accept(Session.texts(row));
                  return true;
                }));
  }

  @Override
  public boolean gaveSeveralRows(DatabaseException failure) {
    return failure.code() == SEVERAL_ROWS;
  }

  @Override
  public boolean blamesValue(DatabaseException failure) {
    return !Fault.isPassing(failure)
        && (!failure.missingOrDenied() || failure.code() == BAD_PATTERN);
  }

  @Override
  public boolean mayReplace(TableName target) {
    return Grants.allow(session, "DROP TABLE " + target.sql())
        && session.server().mayWrite(target, "id", true);
  }

  @Override
  public void create(TableName name, Program.Table table, String comment) {
    session.execute(
        Stream.concat(
                table.columns().stream(),
                Streams.mapWithIndex(
                    table.indexes().stream(),
                    (index, i) -> "KEY " + Program.INDEX + i + " " + index))
            .collect(
                joining(
                    ", ",
                    "CREATE TABLE " + name.sql() + " (",
                    ") ENGINE = InnoDB ROW_FORMAT = DYNAMIC COMMENT = '" + comment + "'")));
  }

  @Override
  public void addIndex(TableName table, String name, String index) {
    session.executeWithoutTimeout(
        "ALTER TABLE " + table.sql() + " ADD INDEX " + name + " " + index);
  }

  /** Gives it each ordinary index that users have added, if its columns still take it. */
  @Override
  public void prepare(TableName successor, TableSchema target) {
    for (Index index : target.indexes()) {
      if (!index.primary() && index.ordered() && !index.name().startsWith(Program.INDEX)) {
        try {
          session.execute(
              session
                  .dialect()
                  .ddl(session)
                  .alter(
                      successor,
                      List.of(
                          new Ddl.AddIndex(new Index(index.name(), false, true, index.parts())))));
        } catch (DatabaseException e) {
          if (Fault.isPassing(e)) {
            throw e;
          }
          LoggerFactory.getLogger(MySqlViewServer.class)
              .warn("{} loses its index {}: {}", target.name(), index.name(), e.getMessage());
        }
      }
    }
  }

  @Override
  public void replace(TableName target, TableName successor, TableName spare, Program.Table table) {
    boolean present = new Catalog(session).table(target).isPresent();
    session.execute(
        "RENAME TABLE "
            + (present ? target.sql() + " TO " + spare.sql() + ", " : "")
            + successor.sql()
            + " TO "
            + target.sql());
  }
}
