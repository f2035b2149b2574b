package dev.sluice.database.mysql;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.core.value.Values;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Fault;
import dev.sluice.database.RowWriter;
import dev.sluice.database.Session;
import dev.sluice.database.Sql;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes rows as literals, in statements that fit {@code max_allowed_packet}. */
final class MySqlRows implements RowWriter {
  private static final int STATEMENT_ROWS = 2_000;

  private static final long STATEMENT_BYTES = 512 << 10;

  /** Text and bytes grow by at most this factor in a statement. */
  private static final int GROWTH = 6;

  private static final String QUOTED_NAME = "[`'\"]([^`'\"]+)[`'\"]";

  private static final Pattern COLUMN =
      Pattern.compile(
          "(?is).*(?:column|field|for key|constraint) (?:`[^`]*`\\.)*" + QUOTED_NAME + ".*");

  private final Session session;
  private final Consumer<Sql> run;
  private final Plan plan;
  private final long packetBytes;
  private final List<Column> columns;
  private final boolean upserts;

  MySqlRows(Session session, Consumer<Sql> run, Plan plan, long packetBytes) {
    this.session = session;
    this.run = run;
    this.plan = plan;
    this.packetBytes = packetBytes;
    this.columns = plan.storedColumns();
    this.upserts = !plan.targetHasSecondUniqueKey();
  }

  @Override
  public int mostRows() {
    return STATEMENT_ROWS;
  }

  @Override
  public long mostBytes() {
    return Math.min(STATEMENT_BYTES, packetBytes / (2 * GROWTH));
  }

  @Override
  public Optional<Outcome.Rejected> oversized(Outcome.Kept kept) {
    return IntStream.range(0, columns.size())
        .filter(i -> StagedValues.length(kept.row()[i]) > packetBytes)
        .mapToObj(
            i ->
                new Outcome.Rejected(
                    kept.key(),
                    columns.get(i).name(),
                    "The value is larger than the target's max_allowed_packet.",
                    false))
        .findFirst();
  }

  @Override
  public void put(List<Outcome.Kept> rows) {
    if (rows.size() == 1 && GROWTH * Values.size(rows.get(0).row()) > packetBytes / 2) {
      try (StagedValues staged = new StagedValues(run, packetBytes)) {
        run.accept(insert(rows, staged::add));
      }
    } else {
      run.accept(insert(rows, Sql::value));
    }
  }

  /**
   * A lax source stores a bad ENUM value as the empty one, which a strict session cannot write. So
   * the row is written laxly, and stands only if those values are all that the server warns of.
   */
  @Override
  public boolean putAnotherWay(Outcome.Kept kept, Runnable delete) {
    long empty =
        IntStream.range(0, columns.size())
            .filter(
                i ->
                    columns.get(i).type().sql() == SqlType.ENUM
                        && "".equals(kept.row()[i])
                        && !columns.get(i).type().labels().contains(""))
            .count();
    if (empty == 0) {
      return false;
    }

    session.execute(
        "SET @strict = @@sql_mode, sql_mode = REPLACE(@@sql_mode, 'STRICT_ALL_TABLES', '')");
    try {
      delete.run();
      run.accept(insert(List.of(kept), Sql::value));
      // 1287 only says that MySQL would rather not see VALUES() in an upsert.
      return session.query("SHOW WARNINGS").stream()
              .filter(warning -> !"1287".equals(warning.get(1)))
              .count()
          == empty;
    } catch (DatabaseException e) {
      if (Fault.of(e).blamesRow()) {
        return false;
      }
      throw e;
    } finally {
      session.execute("SET sql_mode = @strict");
    }
  }

  /** Foreign keys are not followed: a cascade would take rows that another table's rules keep. */
  @Override
  public void delete(String condition) {
    String verb =
        session.isMariaDb()
            ? "SET STATEMENT foreign_key_checks = 0 FOR DELETE"
            : "DELETE /*+ SET_VAR(foreign_key_checks = OFF) */";
    Sql delete = Sql.of(verb + " FROM " + plan.target().name().sql() + " WHERE " + condition);
    if (!session.version().isMySqlBefore(80003)) {
      run.accept(delete);
      return;
    }
    // MySQL 5.7 has no hint for it.
    session.execute("SET foreign_key_checks = 0");
    try {
      run.accept(delete);
    } finally {
      session.execute("SET foreign_key_checks = 1");
    }
  }

  @Override
  public String blame(Outcome.Kept row, DatabaseException refusal) {
    Matcher named = COLUMN.matcher(String.valueOf(refusal.getMessage()));
    String name = named.matches() ? named.group(1) : "";
    return refusal.code() == 1062 ? indexColumns(name, plan.target()) : name;
  }

  private static String indexColumns(String name, TableSchema target) {
    return target.indexes().stream()
        .filter(index -> name.equals(index.name()) || name.endsWith("." + index.name()))
        .map(index -> String.join(", ", index.columns()))
        .findFirst()
        .orElse(name);
  }

  private interface ValueWriter {
    Sql add(Sql sql, @Nullable Object value, ColumnType type);
  }

  private Sql insert(List<Outcome.Kept> rows, ValueWriter values) {
    List<String> names = columns.stream().map(column -> TableName.quote(column.name())).toList();
    Sql sql =
        Sql.of(
            "INSERT INTO "
                + plan.target().name().sql()
                + " ("
                + String.join(",", names)
                + ") VALUES ");
    String separator = "(";
    for (Outcome.Kept kept : rows) {
      for (int i = 0; i < columns.size(); i++) {
        Object value = kept.row()[i];
        ColumnType type = columns.get(i).type();
        sql.add(i == 0 ? separator : ",");
        if (type.sql() == SqlType.JSON && value instanceof String json) {
          sql.json(json, () -> values.add(sql, json, type));
        } else {
          values.add(sql, value, type);
        }
      }
      separator = "),(";
    }
    sql.add(")");
    if (upserts) {
      // The key is assigned too: its letter case may be what changed.
      sql.add(
          names.stream()
              .map(name -> name + "=VALUES(" + name + ")")
              .collect(joining(",", " ON DUPLICATE KEY UPDATE ", "")));
    }
    return sql;
  }
}
