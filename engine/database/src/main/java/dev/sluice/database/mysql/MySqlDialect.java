package dev.sluice.database.mysql;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.plan.KeyOrder;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.ColumnReader;
import dev.sluice.database.Connector;
import dev.sluice.database.Ddl;
import dev.sluice.database.Dialect;
import dev.sluice.database.KeyConditions;
import dev.sluice.database.MySqlColumns;
import dev.sluice.database.MySqlKeys;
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
import java.util.stream.IntStream;

/** MySQL and MariaDB. */
public final class MySqlDialect implements Dialect {
  /** A value of up to this many characters or bytes is hashed with its row, and not by itself. */
  private static final int SHORT = 4_000;

  @Override
  public Account.Kind kind() {
    return Account.Kind.MYSQL;
  }

  @Override
  public Connector connector() {
    return new MySqlConnector();
  }

  @Override
  public ServerErrors errors() {
    return new MySqlErrors();
  }

  @Override
  public ServerCatalog catalog(Session session) {
    return new MySqlCatalog(session);
  }

  @Override
  public TargetColumns columns() {
    return new SourceLikeColumns();
  }

  @Override
  public Ddl ddl(Session session) {
    return new MySqlDdl(session);
  }

  @Override
  public String schemaScript() {
    return "schema.sql";
  }

  @Override
  public String quote(String identifier) {
    return TableName.quote(identifier);
  }

  @Override
  public String literal(String text) {
    return new Sql().string(text).text();
  }

  @Override
  public String literal(byte[] bytes) {
    return new Sql().hex(bytes).text();
  }

  @Override
  public KeyConditions keys(List<Column> key, KeyOrder order, Map<String, String> facts) {
    return new MySqlKeys(key, order, false);
  }

  /** A target's key has the source's collation and labels. */
  @Override
  public boolean sortsLikeSource(Plan plan) {
    return true;
  }

  @Override
  public ColumnReader reader(List<Column> columns, Map<String, String> facts) {
    return MySqlColumns.converting(columns);
  }

  @Override
  public Function<Plan, RowWriter> writers(Session session, Consumer<Sql> run) {
    long packetBytes = Long.parseLong(session.first("SELECT @@max_allowed_packet").orElseThrow());
    return plan -> new MySqlRows(session, run, plan, packetBytes);
  }

  @Override
  public Optional<RowHash> rowHash(Plan plan, List<String> expressions) {
    List<Column> produced =
        plan.outputs().stream()
            .map(output -> new Column(output.name(), output.produced(), true))
            .toList();
    List<Column> stored = plan.storedColumns();
    return Optional.of(
        new RowHash(
            hash(plan, MySqlColumns.ofExpressions(produced, expressions)),
            hash(plan, MySqlColumns.ofExpressions(stored, MySqlColumns.quoted(stored)))));
  }

  @Override
  public String newQueueTag() {
    return "SET @tag = UUID_SHORT()";
  }

  private static String hash(Plan plan, MySqlColumns columns) {
    return IntStream.range(0, plan.outputs().size())
        .mapToObj(i -> columns.fingerprint(i, mayBeLong(plan.outputs().get(i).stored().type())))
        .collect(
            joining(", ", "CAST(CONV(LEFT(SHA2(CONCAT(", "), 256), 15), 16, 10) AS UNSIGNED)"));
  }

  private static boolean mayBeLong(ColumnType type) {
    return type.length() > SHORT || type.sql() == SqlType.JSON || type.sql() == SqlType.GEOMETRY;
  }
}
