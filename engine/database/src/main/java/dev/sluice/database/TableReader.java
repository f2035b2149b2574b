package dev.sluice.database;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.plan.KeyOrder;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Provenance;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.Values;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a table by key, without locks and in bounded memory. Each row starts with its key. */
public final class TableReader implements KeyedRows {

  private static final long MOST_BYTES = 4 << 20;

  /** MySQL's errors for text that a column's character set lacks, and for an impossible date. */
  private static final Set<Integer> NO_SUCH_VALUE = Set.of(1267, 1270, 1271, 1525, 3854, 3988);

  private final Session session;
  private final ColumnReader columns;
  private final KeyConditions conditions;
  private final String fromWhere;
  private final String select;
  private final List<Column> key;
  private final KeyOrder order;

  /** How many parts of the order tell the rows apart. */
  private final int sortedParts;

  /** Reads the keys through an index that cannot sort them, if the table has such a one. */
  private @Nullable String prefixedFromWhere;

  /** Starts low and follows the rows' size, because the rest of an oversized result is wasted. */
  private int limit = 64;

  private int mostRows = CHUNK_ROWS;

  private TableReader(
      Session session,
      String fromWhere,
      ColumnReader columns,
      KeyConditions conditions,
      List<Column> key,
      KeyOrder order,
      int sortedParts) {
    this.session = session;
    this.columns = columns;
    this.conditions = conditions;
    this.select = "SELECT " + columns.selectList() + " FROM " + fromWhere;
    this.fromWhere = fromWhere;
    this.key = key;
    this.order = order;
    this.sortedParts = sortedParts;
  }

  /** Reads a plan's carried columns. */
  public static TableReader ofSource(Session session, Plan plan) {
    return ofSource(session, plan, plan.carried());
  }

  /** On another kind of server, the source is a view's table. */
  private static TableReader ofSource(Session session, Plan plan, List<Column> columns) {
    Dialect dialect = session.dialect();
    if (dialect.kind() == Account.Kind.MYSQL) {
      return ofSource(session, plan, MySqlColumns.of(columns));
    }
    KeyOrder order = KeyOrder.plain(plan.keySize());
    return new TableReader(
        session,
        session.name(plan.source().name()) + " WHERE ",
        dialect.reader(columns, plan.facts()),
        dialect.keys(plan.keyColumns(), order, plan.facts()),
        plan.keyColumns(),
        order,
        plan.keySize());
  }

  /** Reads any columns that start with the plan's key, in the order of the source's index. */
  static TableReader ofSource(Session session, Plan plan, MySqlColumns columns) {
    Sql from = Sql.of(plan.source().name().sql());
    for (Column column : plan.carried().subList(plan.ownColumns().size(), plan.carried().size())) {
      from.add(", (SELECT ")
          .string(Provenance.value(column, plan.source().name()))
          .add(" AS ")
          .name(column.name())
          .add(") AS ")
          .name("sluice" + column.name());
    }
    KeyOrder order = KeyOrder.of(plan);
    TableReader reader =
        new TableReader(
            session,
            from.text() + " WHERE ",
            columns,
            new MySqlKeys(plan.keyColumns(), order, columns.needsServerZone()),
            plan.keyColumns(),
            order,
            order.indexed());
    if (order.prefixed()) {
      reader.prefixedFromWhere =
          plan.source().name().sql()
              + " FORCE INDEX ("
              + TableName.quote(order.index())
              + ") WHERE ";
    }
    return reader;
  }

  public static TableReader ofSourceKeys(Session session, Plan plan) {
    return ofSource(session, plan, plan.keyColumns());
  }

  /**
   * Reads a plan's outputs from the target as it is now. A column that it lacks, or has yet to
   * convert to another kind of type, reads as NULL.
   */
  public static TableReader ofTarget(Session session, Plan plan, TableSchema present) {
    return ofTarget(session, plan, present, "TRUE");
  }

  /**
   * Reads the target, in the source's order if it sorts alike. Empty for a target that is missing,
   * or whose key has yet to be converted.
   */
  public static Optional<TableReader> ofKeyedTarget(
      Session session, Plan plan, @Nullable TableSchema present) {
    return Optional.ofNullable(present)
        .filter(
            table ->
                plan.storedColumns().stream()
                    .limit(plan.storedKeySize())
                    .allMatch(column -> isReadable(session, column, table)))
        .map(
            table ->
                ofTarget(
                    session,
                    plan,
                    table,
                    "TRUE",
                    plan.keyless() || !session.dialect().sortsLikeSource(plan)
                        ? KeyOrder.plain(plan.storedKeySize())
                        : KeyOrder.of(plan)));
  }

  /** Reads only the rows that meet a condition. */
  public static TableReader ofTarget(
      Session session, Plan plan, TableSchema present, String condition) {
    return ofTarget(session, plan, present, condition, KeyOrder.plain(plan.storedKeySize()));
  }

  private static TableReader ofTarget(
      Session session, Plan plan, TableSchema present, String condition, KeyOrder order) {
    List<Column> stored = plan.storedColumns();
    Dialect dialect = session.dialect();
    String from = dialect.name(present.name());
    if (!stored.stream().allMatch(column -> isReadable(session, column, present))) {
      from =
          stored.stream()
              .map(
                  column ->
                      (isReadable(session, column, present) ? "" : "NULL AS ")
                          + dialect.quote(column.name()))
              .collect(joining(", ", "(SELECT ", " FROM " + from + ") AS sluice_target"));
    }
    return new TableReader(
        session,
        from + " WHERE " + ShardConditions.within(plan) + "(" + condition + ") AND ",
        dialect.reader(stored, plan.facts()),
        dialect.keys(plan.storedKey(), order, plan.facts()),
        plan.storedKey(),
        order,
        plan.storedKeySize());
  }

  /** Whether the table has the column, with values of the same form. */
  static boolean isReadable(Session session, Column column, TableSchema table) {
    return Column.find(table.columns(), column.name())
        .filter(
            present ->
                session.dialect().columns().formOf(present.type(), column.type()).family()
                        == column.type().family()
                    || column.type().sql() == SqlType.JSON)
        .isPresent();
  }

  @Override
  public void limitChunks(int rows) {
    mostRows = Math.max(1, rows);
    limit = Math.min(limit, mostRows);
  }

  @Override
  public Chunk chunk(@Nullable Key after, @Nullable Key upTo) {
    // Without a near end, such an index would have the rest of the table sorted for each chunk.
    Key bound = prefixedFromWhere == null ? null : keyAt(after, upTo, limit).orElse(null);
    Sql sql =
        range(select, after, bound == null ? upTo : bound)
            .add(" ORDER BY " + conditions.orderBy(sortedParts, false) + " LIMIT " + limit);
    List<@Nullable Object[]> rows = new ArrayList<>();
    long[] bytes = {0};
    columns.stream(
        session,
        sql,
        row -> {
          rows.add(row);
          bytes[0] += Values.size(row);
          return bytes[0] < 2 * MOST_BYTES;
        });
    if (rows.size() < limit && bytes[0] < 2 * MOST_BYTES) {
      return new Chunk(rows, bound);
    }
    limit =
        (int)
            Math.max(
                1, Math.min(Math.min(8L * limit, mostRows), MOST_BYTES * rows.size() / bytes[0]));
    return new Chunk(rows, Key.of(rows.get(rows.size() - 1), key.size()));
  }

  /** A key about this many rows into a range, unless the range has fewer. */
  Optional<Key> keyAt(@Nullable Key after, @Nullable Key upTo, int rows) {
    ColumnReader keys = columns.first(key.size());
    Sql sql =
        range(
                "SELECT "
                    + keys.selectList()
                    + " FROM "
                    + Objects.requireNonNullElse(prefixedFromWhere, fromWhere),
                after,
                upTo)
            .add(
                (prefixedFromWhere == null
                        ? " ORDER BY " + conditions.orderBy(sortedParts, false)
                        : "")
                    + " LIMIT 1 OFFSET "
                    + (rows - 1));
    List<Key> found = new ArrayList<>();
    keys.stream(session, sql, row -> found.add(new Key(row)));
    return found.stream().findFirst();
  }

  /** A query for other values than the reader's columns, over a range of keys. */
  Sql selecting(String values, @Nullable Key after, @Nullable Key upTo) {
    return range("SELECT " + values + " FROM " + fromWhere, after, upTo);
  }

  private Sql range(String start, @Nullable Key after, @Nullable Key upTo) {
    Sql sql = Sql.of(start + "TRUE");
    if (after != null) {
      conditions.after(sql.add(" AND "), after);
    }
    if (upTo != null) {
      conditions.upTo(sql.add(" AND "), upTo);
    }
    return sql;
  }

  /**
   * Visits up to this many rows in one read, which is the only way through a table without a key.
   */
  public void scan(long most, Consumer<@Nullable Object[]> visitor) {
    visit(Sql.of(select + "TRUE LIMIT " + most), visitor);
  }

  /**
   * Visits the keys of a plan's source rows whose column lies in some days of the server's time
   * zone.
   */
  public static void scanKeysOfDays(
      Session session,
      Plan plan,
      Column column,
      LocalDate first,
      LocalDate last,
      Consumer<Key> visitor) {
    TableReader reader =
        ofSource(
            session,
            plan,
            MySqlColumns.ofExpressions(plan.keyColumns(), MySqlColumns.quoted(plan.keyColumns())));
    reader.visit(
        Sql.of(reader.select)
            .name(column.name())
            .add(" >= '" + first + "' AND ")
            .name(column.name())
            .add(" < '" + last.plusDays(1) + "'"),
        row -> visitor.accept(new Key(row)));
  }

  /** The lowest and the highest key, or any two where the index cannot sort. */
  public List<Key> endKeys() {
    Stream<String> ends =
        order.prefixed()
            ? Stream.of("LIMIT 2")
            : Stream.of(false, true)
                .map(
                    reversed ->
                        "ORDER BY " + conditions.orderBy(sortedParts, reversed) + " LIMIT 1");
    return ends.flatMap(
            end ->
                session
                    .list(
                        Sql.of(select + "TRUE " + end),
                        row -> Key.of(columns.read(row), key.size()))
                    .stream())
        .distinct()
        .toList();
  }

  @Override
  public void lookUp(List<Key> keys, Consumer<@Nullable Object[]> visitor) {
    for (List<Key> some : conditions.statements(keys)) {
      lookUpAtOnce(some, visitor);
    }
  }

  /** A key that was found in a target may be one that MySQL refuses even to look for. */
  private void lookUpAtOnce(List<Key> keys, Consumer<@Nullable Object[]> visitor) {
    try {
      visit(conditions.among(Sql.of(select), keys), visitor);
    } catch (DatabaseException e) {
      if (!NO_SUCH_VALUE.contains(e.code())) {
        throw e;
      }
      if (keys.size() > 1) {
        Lists.partition(keys, (keys.size() + 1) / 2).forEach(half -> lookUpAtOnce(half, visitor));
      }
    }
  }

  private void visit(Sql query, Consumer<@Nullable Object[]> visitor) {
    columns.stream(
        session,
        query,
        row -> {
          visitor.accept(row);
          return true;
        });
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
                + session.name(plan.target().name())
                + " WHERE "
                + ShardConditions.within(plan)
                + "TRUE LIMIT 1")
        .isEmpty();
  }

  public static boolean isEmpty(Session session, TableName table) {
    return session.query("SELECT 1 FROM " + session.name(table) + " LIMIT 1").isEmpty();
  }
}
