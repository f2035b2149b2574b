package dev.sluice.database.postgres;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.plan.KeyOrder;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Family;
import dev.sluice.database.ColumnReader;
import dev.sluice.database.Connector;
import dev.sluice.database.Ddl;
import dev.sluice.database.Dialect;
import dev.sluice.database.KeyConditions;
import dev.sluice.database.RowWriter;
import dev.sluice.database.ServerCatalog;
import dev.sluice.database.ServerErrors;
import dev.sluice.database.Session;
import dev.sluice.database.Sql;
import dev.sluice.database.TargetColumns;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** PostgreSQL 14 and later. What MySQL calls a database is a schema in the url's database. */
public final class PostgresDialect implements Dialect {
  @Override
  public Account.Kind kind() {
    return Account.Kind.POSTGRESQL;
  }

  @Override
  public Connector connector() {
    return new PostgresConnector();
  }

  @Override
  public ServerErrors errors() {
    return new PostgresErrors();
  }

  @Override
  public ServerCatalog catalog(Session session) {
    return new PostgresCatalog(session);
  }

  @Override
  public TargetColumns columns() {
    return new PostgresColumns();
  }

  @Override
  public Ddl ddl(Session session) {
    return new PostgresDdl(session);
  }

  @Override
  public String schemaScript() {
    return "schema-postgresql.sql";
  }

  @Override
  public String quote(String identifier) {
    return Quoting.name(identifier);
  }

  @Override
  public String literal(String text) {
    return Quoting.text(text);
  }

  @Override
  public String literal(byte[] bytes) {
    return Quoting.text(Quoting.hex(bytes));
  }

  @Override
  public KeyConditions keys(List<Column> key, KeyOrder order, Map<String, String> facts) {
    return new PostgresKeys(key, facts);
  }

  /** MySQL sorts text by its collation, labels by their numbers, and a UUID by its parts. */
  @Override
  public boolean sortsLikeSource(Plan plan) {
    return KeyOrder.of(plan).isPlain()
        && plan.keyColumns().stream()
            .map(column -> column.type().family())
            .noneMatch(family -> family == Family.TEXT || family == Family.PRINTED);
  }

  @Override
  public ColumnReader reader(List<Column> columns, Map<String, String> facts) {
    return new PostgresReader(columns, facts);
  }

  @Override
  public Function<Plan, RowWriter> writers(Session session, Consumer<Sql> run) {
    return plan -> new PostgresRows(session, run, plan);
  }

  @Override
  public Optional<RowHash> rowHash(Plan plan, List<String> expressions) {
    return SharedHash.of(plan, expressions);
  }

  /** The tag is read with {@code current_setting('sluice.tag')}. */
  @Override
  public String newQueueTag() {
    return "SELECT set_config('sluice.tag', pg_current_xact_id()::text, true)";
  }
}
