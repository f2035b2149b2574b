package dev.sluice.views.dialect;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Catalog;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Fault;
import dev.sluice.database.Session;
import dev.sluice.database.Sql;
import dev.sluice.views.program.Field;
import dev.sluice.views.program.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL server that keeps views. */
record PostgresViewServer(Session session) implements ViewServer {
  /** A view can then call no function that a user wrote, which might read or write anything. */
  @Override
  public void asWritten() {
    session.setUp("SET search_path = pg_catalog");
  }

  @Override
  public void rowByRow() {
    asWritten();
  }

  @Override
  public void forWriting() {
    session.setUp(
        "SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off; SET enable_material = off; SET enable_memoize = off;"
            + " SET join_collapse_limit = 1; SET max_parallel_workers_per_gather = 0; SET work_mem = '32MB'");
  }

  /** Every session is in UTC. */
  @Override
  public String settings() {
    return "";
  }

  @Override
  public void inUtc(Runnable statements) {
    statements.run();
  }

  @Override
  public void forEachRow(String query, Consumer<List<@Nullable String>> visitor) {
    session.withoutTimeout(
        () -> {
          session.execute("DECLARE result CURSOR WITH HOLD FOR " + query);
          Stream.generate(() -> session.query("FETCH 10000 FROM result"))
              .takeWhile(rows -> !rows.isEmpty())
              .forEach(rows -> rows.forEach(visitor));
          session.execute("CLOSE result");
        });
  }

  @Override
  public boolean gaveSeveralRows(DatabaseException failure) {
    return failure.state().equals("21000");
  }

  @Override
  public boolean blamesValue(DatabaseException failure) {
    return Fault.of(failure).blamesRow();
  }

  @Override
  public boolean mayReplace(TableName target) {
    return session.server().mayWrite(target, "id", true);
  }

  @Override
  public void create(TableName name, Program.Table table, String comment) {
    session.execute(
        "CREATE TABLE %1$s (%2$s); COMMENT ON TABLE %1$s IS %3$s%4$s"
            .formatted(
                session.name(name),
                String.join(", ", table.columns()),
                session.dialect().literal(comment),
                indexes(name, table, List.of())));
  }

  @Override
  public void addIndex(TableName table, String name, String index) {
    session.executeWithoutTimeout(index(table, name, index));
  }

  @Override
  public void prepare(TableName successor, TableSchema target) {
    if (session
        .first(
            "SELECT 1 FROM pg_class WHERE oid = ?::regclass AND (relkind = 'p' OR relhassubclass)",
            session.name(target.name()))
        .isPresent()) {
      throw new Refusal(
          target.name() + " has partitions, and a view needs a plain table.",
          "Drop it, or give the view another name.");
    }
  }

  /**
   * The table itself stays, since grants, policies and the users' own views belong to it. Readers
   * wait only if its columns change.
   */
  @Override
  public void replace(TableName target, TableName successor, TableName spare, Program.Table table) {
    Catalog catalog = new Catalog(session);
    if (catalog.table(target).isEmpty()) {
      create(target, table, catalog.comment(successor));
    }
    List<String> changes = changes(target, successor);
    String shown =
        columns(session, session.name(successor)).stream()
            .map(Field::name)
            .filter(name -> !name.equals(Field.ID.name()))
            .map(session.dialect()::quote)
            .collect(joining(", "));
    List<String> present =
        Lists.transform(catalog.table(target).orElseThrow().indexes(), Index::name);
    // The lock stops a new writer from adding to the successor while a killed one's copy runs on.
    String script =
        "BEGIN; LOCK TABLE %4$s; %2$s; INSERT INTO %1$s (%3$s) SELECT %3$s FROM %4$s%5$s; COMMENT ON TABLE %1$s IS %6$s; DROP TABLE %4$s; COMMIT";
    String name = session.name(target);
    try {
      session.executeWithoutTimeout(
          script.formatted(
              name,
              changes.isEmpty()
                  ? "DELETE FROM " + name
                  : changes.stream()
                      .map(change -> "; ALTER TABLE " + name + " " + change)
                      .collect(joining("", "TRUNCATE " + name, "")),
              shown,
              session.name(successor),
              indexes(target, table, changes.isEmpty() ? present : List.of()),
              session.dialect().literal(catalog.comment(successor))));
    } catch (DatabaseException e) {
      if (!e.state().matches("2BP01|0A000")) {
        throw e;
      }
      throw new Refusal(
          "Its columns must change, and a view or a policy of your own on "
              + target
              + " needs them as they are.",
          "Drop that, and create it again afterwards.");
    }
  }

  /** Those of a table, which is given as SQL. */
  static List<Field> columns(Session session, String table) {
    return session.list(
        Sql.of(
            "SELECT attname, format_type(atttypid, atttypmod), NULLIF(attcollation, typcollation)::regcollation::text, NOT attnotnull"
                + " FROM pg_attribute JOIN pg_type t ON t.oid = atttypid WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum",
            table),
        row ->
            new Field(
                row.getString(1), row.getString(2), row.getString(3), row.getBoolean(4), false));
  }

  /** The clauses that give an empty table the columns and the primary key of another. */
  private List<String> changes(TableName target, TableName successor) {
    List<Field> had = columns(session, session.name(target));
    List<Field> wanted = columns(session, session.name(successor));
    Optional<List<@Nullable String>> key = primaryKey(target);
    String wantedKey = primaryKey(successor).orElseThrow().get(1);
    if (Set.copyOf(had).equals(Set.copyOf(wanted))
        && key.map(row -> row.get(1)).equals(Optional.ofNullable(wantedKey))) {
      return List.of();
    }
    Map<String, Field> old = Maps.uniqueIndex(had, Field::name);
    List<String> clauses = new ArrayList<>();
    key.ifPresent(row -> clauses.add("DROP CONSTRAINT " + row.get(0)));
    ViewDialect dialect = ViewDialect.of(session);
    Sets.difference(old.keySet(), Maps.uniqueIndex(wanted, Field::name).keySet())
        .forEach(name -> clauses.add("DROP COLUMN " + session.dialect().quote(name)));
    for (Field field : wanted) {
      Field was = old.get(field.name());
      String column = "ALTER COLUMN " + dialect.name(field);
      if (was == null) {
        clauses.add(
            "ADD COLUMN "
                + dialect.definition(field)
                + (field.name().equals(Field.ID.name()) ? dialect.numbering() : ""));
      }
      if (was != null && !was.collatedType().equals(field.collatedType())) {
        clauses.add(column + " TYPE " + field.collatedType() + " USING NULL");
      }
      if (was != null && was.nullable() != field.nullable()) {
        clauses.add(column + (field.nullable() ? " DROP" : " SET") + " NOT NULL");
      }
    }
    clauses.add("ADD " + wantedKey);
    return clauses;
  }

  /** Its name as SQL, and its definition. */
  private Optional<List<@Nullable String>> primaryKey(TableName table) {
    return session
        .list(
            Sql.of(
                "SELECT quote_ident(conname), pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = ?::regclass AND contype = 'p'",
                session.name(table)),
            Session::texts)
        .stream()
        .findFirst();
  }

  private String indexes(TableName name, Program.Table table, List<String> present) {
    return table.indexes().stream()
        .filter(index -> !present.contains(ViewServer.indexName(name, index)))
        .map(index -> "; " + index(name, ViewServer.indexName(name, index), index))
        .collect(joining());
  }

  /** A table that has been renamed may still have an index of that name. */
  private String index(TableName table, String name, String index) {
    return "DROP INDEX IF EXISTS %s; CREATE INDEX %s ON %s %s"
        .formatted(
            session.name(new TableName(table.database(), name)), name, session.name(table), index);
  }
}
