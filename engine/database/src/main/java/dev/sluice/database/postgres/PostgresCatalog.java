package dev.sluice.database.postgres;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.problem.Problem;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.ServerCatalog;
import dev.sluice.database.Session;
import dev.sluice.database.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a PostgreSQL server tells of the url's database. */
record PostgresCatalog(Session session) implements ServerCatalog {
  private static final String TABLE =
      PostgresSchemas.TABLES + "WHERE n.nspname = ?::text AND c.relname = ?::text";

  /** A table with more rows is not read just to learn whether someone has written it. */
  private static final int MOST_MARKED_ROWS = 1_000_000;

  /** A replica shares its primary's system identifier. A restart ends every session anyway. */
  @Override
  public String identity() {
    return value(
        "concat_ws('/', inet_server_addr(), inet_server_port(), pg_postmaster_start_time())");
  }

  @Override
  public Optional<String> appliedGtids() {
    return Optional.empty();
  }

  @Override
  public boolean takesWrites() {
    return holds("SELECT NOT pg_is_in_recovery()");
  }

  @Override
  public List<Problem> objections(int line) {
    List<Problem> problems = new ArrayList<>();
    String encoding = value("current_setting('server_encoding')");
    if (!encoding.equals("UTF8")) {
      problems.add(
          new Problem(
              line,
              "The target's database has the encoding "
                  + encoding
                  + ", which cannot hold all text.",
              "Name a database that was created with ENCODING 'UTF8' in the url."));
    }
    return problems;
  }

  @Override
  public boolean foldsNames() {
    return true;
  }

  @Override
  public List<TableName> tables() {
    return session.list(
        Sql.of(
            "SELECT n.nspname, c.relname"
                + PostgresSchemas.TABLES
                + "WHERE n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'"),
        row -> new TableName(row.getString(1), row.getString(2)));
  }

  @Override
  public List<TableSchema> describe(String database, List<String> tables) {
    return new PostgresSchemas(session).describe(database, tables);
  }

  @Override
  public boolean hasDatabase(String name) {
    return holds("SELECT TRUE FROM pg_namespace WHERE nspname = ?::text", name);
  }

  @Override
  public String comment(TableName table) {
    return session
        .first("SELECT obj_description(c.oid, 'pg_class')" + TABLE, table.database(), table.table())
        .orElse("");
  }

  /**
   * The server's counters of writes lag by seconds. But each row has the id of the transaction that
   * last wrote it.
   */
  @Override
  public Optional<String> writeMark(TableName table) {
    try {
      return session.first(
          "SELECT concat_ws('/', count(*), sum(xmin::text::bigint)) FROM (SELECT xmin FROM %s LIMIT %2$d) written HAVING count(*) < %2$d"
              .formatted(Quoting.name(table), MOST_MARKED_ROWS));
    } catch (DatabaseException e) {
      if (e.lockedOut()) {
        return Optional.empty();
      }
      if (!e.missingOrDenied()) {
        throw e;
      }
      return Optional.of("");
    }
  }

  /** Only a superuser can delete rows without following the foreign keys that refer to them. */
  @Override
  public Optional<Problem> objection(TableSchema table) {
    TableName name = table.name();
    if (!table.transactional()) {
      return Optional.of(
          new Problem(
              0,
              name + " is unlogged, so a crash would empty it.",
              "Run: ALTER TABLE " + Quoting.name(name) + " SET LOGGED"));
    }
    return session
        .first(
            "SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) FROM pg_constraint"
                + " WHERE conparentid = 0 AND confrelid = (SELECT c.oid"
                + TABLE
                + ")",
            name.database(),
            name.table())
        .map(
            statement ->
                new Problem(
                    0,
                    "A foreign key refers to "
                        + name
                        + ", so a row that Sluice deletes there would take others with it, or could not go.",
                    "Run: " + statement));
  }

  @Override
  public void resample(TableName table) {
    session.executeWithoutTimeout("ANALYZE " + Quoting.name(table));
  }

  @Override
  public boolean mayRead(TableName table) {
    return hasPrivileges(table, "SELECT").orElse(true);
  }

  @Override
  public boolean mayWrite(TableName table, String column, boolean creating) {
    return hasPrivileges(table, "SELECT", "INSERT", "UPDATE", "DELETE")
        .orElseGet(
            () ->
                holds(
                    "SELECT COALESCE((SELECT has_schema_privilege(oid, 'USAGE') AND has_schema_privilege(oid, 'CREATE') FROM pg_namespace WHERE nspname = ?::text),"
                        + " has_database_privilege(current_database(), 'CREATE'))",
                    table.database()));
  }

  @Override
  public String grantRemedy(String database) {
    return "Run as an administrator, in the url's database: "
        + (hasDatabase(database)
                ? "GRANT ALL ON SCHEMA %1$s TO %2$s; GRANT ALL ON ALL TABLES IN SCHEMA %1$s TO %2$s"
                : "CREATE SCHEMA %s AUTHORIZATION %s")
            .formatted(Quoting.name(database), Quoting.name(value("current_user")));
  }

  /** Empty if there is no such table. */
  private Optional<Boolean> hasPrivileges(TableName table, String... privileges) {
    return session
        .first(
            Stream.of(privileges)
                .map(privilege -> " AND has_table_privilege(c.oid, '" + privilege + "')")
                .collect(joining("", "SELECT has_schema_privilege(n.oid, 'USAGE')", TABLE)),
            table.database(),
            table.table())
        .map("t"::equals);
  }

  private boolean holds(String query, Object... parameters) {
    return session.first(query, parameters).equals(Optional.of("t"));
  }

  private String value(String expression) {
    return session.first("SELECT " + expression).orElseThrow();
  }
}
