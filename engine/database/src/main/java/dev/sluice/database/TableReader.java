package dev.sluice.database;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Provenance;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a table by key, without locks and in bounded memory. Each row starts with its key. */
public final class TableReader implements KeyedRows {
  private static final int MOST_ROWS = 10_000;
  private static final long MOST_BYTES = 4 << 20;

  private final Session session;
  private final ColumnReader columns;
  private final KeyConditions conditions;
  private final String select;
  private final int keySize;

  /** Starts low and follows the rows' size, because the rest of an oversized result is wasted. */
  private int limit = 64;

  private int mostRows = MOST_ROWS;

  private TableReader(Session session, String fromWhere, ColumnReader columns, List<Column> key) {
    this.session = session;
    this.columns = columns;
    this.conditions = new KeyConditions(key, columns.needsServerZone());
    this.select = "SELECT " + columns.selectList() + " FROM " + fromWhere;
    this.keySize = key.size();
  }

  /** Reads a plan's carried columns. */
  public static TableReader ofSource(Session session, Plan plan) {
    Sql from = Sql.of(plan.source().name().sql());
    for (Column column : plan.carried().subList(plan.ownColumns().size(), plan.carried().size())) {
      from.add(", (SELECT ")
          .string(Provenance.value(column, plan.source().name()))
          .add(" AS ")
          .name(column.name())
          .add(") AS ")
          .name("sluice" + column.name());
    }
    return new TableReader(
        session, from.text() + " WHERE ", ColumnReader.of(plan.carried()), plan.keyColumns());
  }

  public static TableReader ofSourceKeys(Session session, Plan plan) {
    return new TableReader(
        session,
        plan.source().name().sql() + " WHERE ",
        ColumnReader.of(plan.keyColumns()),
        plan.keyColumns());
  }

  /**
   * Reads a plan's outputs from the target as it is now. A column that it lacks, or has yet to
   * convert to another kind of type, reads as NULL.
   */
  public static TableReader ofTarget(Session session, Plan plan, TableSchema present) {
    return ofTarget(session, plan, present, "TRUE");
  }

  /** Empty for a target that is missing, or whose key has yet to be converted. */
  public static Optional<TableReader> ofKeyedTarget(
      Session session, Plan plan, @Nullable TableSchema present) {
    return Optional.ofNullable(present)
        .filter(
            table ->
                plan.storedColumns().stream()
                    .limit(plan.keySize())
                    .allMatch(column -> isReadable(column, table)))
        .map(table -> ofTarget(session, plan, table));
  }

  /** Reads only the rows that meet a condition. */
  public static TableReader ofTarget(
      Session session, Plan plan, TableSchema present, String condition) {
    List<Column> stored = plan.storedColumns();
    String from = present.name().sql();
    if (!stored.stream().allMatch(column -> isReadable(column, present))) {
      from =
          stored.stream()
              .map(
                  column ->
                      (isReadable(column, present) ? "" : "NULL AS ")
                          + TableName.quote(column.name()))
              .collect(joining(", ", "(SELECT ", " FROM " + from + ") AS sluice_target"));
    }
    return new TableReader(
        session,
        from + " WHERE " + ShardConditions.within(plan) + "(" + condition + ") AND ",
        ColumnReader.converting(stored),
        stored.subList(0, plan.keySize()));
  }

  /** Whether the table has the column, with values of the same form. */
  private static boolean isReadable(Column column, TableSchema table) {
    return Column.find(table.columns(), column.name())
        .filter(
            present ->
                present.type().family() == column.type().family()
                    || column.type().sql() == SqlType.JSON)
        .isPresent();
  }

  @Override
  public void limitChunks(int rows) {
    mostRows = Math.max(1, Math.min(rows, MOST_ROWS));
    limit = Math.min(limit, mostRows);
  }

  @Override
  public Chunk chunk(@Nullable Key after, @Nullable Key upTo) {
    Sql sql = Sql.of(select + "TRUE");
    if (after != null) {
      conditions.after(sql.add(" AND "), after);
    }
    if (upTo != null) {
      conditions.upTo(sql.add(" AND "), upTo);
    }
    sql.add(" ORDER BY " + conditions.orderBy("") + " LIMIT " + limit);
    List<@Nullable Object[]> rows = new ArrayList<>();
    long[] bytes = {0};
    stream(
        sql,
        result -> {
          @Nullable Object[] row = columns.read(result);
          rows.add(row);
          bytes[0] += Values.size(row);
          return bytes[0] < 2 * MOST_BYTES;
        });
    if (rows.size() < limit && bytes[0] < 2 * MOST_BYTES) {
      return new Chunk(rows, null);
    }
    limit =
        (int)
            Math.max(
                1, Math.min(Math.min(8L * limit, mostRows), MOST_BYTES * rows.size() / bytes[0]));
    return new Chunk(rows, Key.of(rows.get(rows.size() - 1), keySize));
  }

  /** Visits every row in one read, which is the only way through a table without a key. */
  public void scan(Consumer<@Nullable Object[]> visitor) {
    visit(Sql.of(select + "TRUE"), visitor);
  }

  /** The lowest and the highest key, if there are rows. */
  public List<Key> endKeys() {
    return Stream.of("", " DESC")
        .flatMap(
            direction ->
                session
                    .list(
                        Sql.of(
                            select + "TRUE ORDER BY " + conditions.orderBy(direction) + " LIMIT 1"),
                        row -> Key.of(columns.read(row), keySize))
                    .stream())
        .distinct()
        .toList();
  }

  @Override
  public void lookUp(List<Key> keys, Consumer<@Nullable Object[]> visitor) {
    for (List<Key> some : conditions.statements(keys)) {
      visit(conditions.among(Sql.of(select), some), visitor);
    }
  }

  private void visit(Sql query, Consumer<@Nullable Object[]> visitor) {
    stream(
        query,
        result -> {
          visitor.accept(columns.read(result));
          return true;
        });
  }

  private void stream(Sql query, Session.RowVisitor visitor) {
    if (columns.needsServerZone()) {
      session.inServerZone(() -> session.stream(query, visitor));
    } else {
      session.stream(query, visitor);
    }
  }

  /** The server's guess at a table's row count, for showing progress. */
  public static long estimateRows(Session session, TableName table) {
    return session
        .first(
            "SELECT TABLE_ROWS FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?",
            table.database(),
            table.table())
        .map(Long::parseLong)
        .orElse(0L);
  }

  /** Whether a plan's part of its target has no rows. */
  public static boolean isEmpty(Session session, Plan plan) {
    return session
        .query(
            "SELECT 1 FROM "
                + plan.target().name().sql()
                + " WHERE "
                + ShardConditions.within(plan)
                + "TRUE LIMIT 1")
        .isEmpty();
  }

  public static boolean isEmpty(Session session, TableName table) {
    return session.query("SELECT 1 FROM " + table.sql() + " LIMIT 1").isEmpty();
  }
}
