package dev.sluice.database.write;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.OwnColumns;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.Values;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.KeyConditions;
import dev.sluice.database.Session;
import dev.sluice.database.ShardConditions;
import dev.sluice.database.Sql;
import dev.sluice.database.store.Store;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes one batch to its table, inside the caller's transaction. */
final class TableWriter {
  private static final int STATEMENT_ROWS = 2_000;
  private static final long STATEMENT_BYTES = 512 << 10;

  /** Text and bytes grow by at most this factor in a statement. */
  private static final int GROWTH = 6;

  private final Store store;
  private final Plan plan;
  private final long packetBytes;
  private final List<Column> columns;
  private final KeyConditions keys;

  /** An upsert would overwrite whichever row it clashes with on a second unique key. */
  private final boolean deletesFirst;

  private final List<Outcome.Rejected> refused = new ArrayList<>();

  private final IntPredicate sparesSomeRows;
  private final RefusalBudget budget;
  private boolean takesRows;

  /**
   * Until the table has taken a row, a refusal is thrown and is no reject, unless its error number
   * is known to spare some rows.
   */
  TableWriter(
      Store store, Plan plan, long packetBytes, IntPredicate sparesSomeRows, RefusalBudget budget) {
    this.budget = budget;
    this.sparesSomeRows = sparesSomeRows;
    this.store = store;
    this.plan = plan;
    this.packetBytes = packetBytes;
    this.columns = plan.storedColumns();
    this.keys = new KeyConditions(plan.storedKey());
    this.deletesFirst = plan.targetHasSecondUniqueKey();
  }

  /** Returns the kept rows that the target refused, which have no copy left in it. */
  List<Outcome.Rejected> write(Collection<Outcome> outcomes, Capture capture) {
    List<Key> all = capture.isWanted() ? outcomes.stream().map(Outcome::key).toList() : List.of();
    // Another lane may write a shared key between this read and this write, so the two must not
    // cancel.
    byKeys(all, some -> capture.queue(plan.sharesKeys() ? 1 : -1, rowsOf(some)));
    write(outcomes);
    byKeys(all, some -> capture.queue(1, rowsOf(some)));
    return refused;
  }

  private String rowsOf(List<Key> some) {
    String within = plan.sharesKeys() ? "" : ShardConditions.within(plan);
    return keys.among(Sql.of(" FROM " + plan.target().name().sql() + " s WHERE " + within), some)
        .text();
  }

  /** For a table that no view reads. */
  @CanIgnoreReturnValue
  List<Outcome.Rejected> write(Collection<Outcome> outcomes) {
    List<Key> gone = new ArrayList<>();
    List<Key> marked = new ArrayList<>();
    for (Outcome outcome : outcomes) {
      if (outcome instanceof Outcome.Deleted && plan.marksDeletes()) {
        marked.add(outcome.key());
      } else if (deletesFirst || !(outcome instanceof Outcome.Kept)) {
        gone.add(outcome.key());
      }
    }
    delete(gone);
    byKeys(marked, this::mark);
    long budget = Math.min(STATEMENT_BYTES, packetBytes / (2 * GROWTH));
    List<Outcome.Kept> rows = new ArrayList<>();
    long bytes = 0;
    for (Outcome outcome : outcomes) {
      if (outcome instanceof Outcome.Kept kept) {
        long size = Values.size(kept.row());
        if (bytes + size > budget || rows.size() == STATEMENT_ROWS) {
          put(rows);
          rows.clear();
          bytes = 0;
        }
        rows.add(kept);
        bytes += size;
      }
    }
    put(rows);
    return refused;
  }

  private void delete(List<Key> gone) {
    byKeys(gone, this::deleteWithoutCascades);
  }

  private void mark(List<Key> some) {
    store
        .statements()
        .run(
            keys.among(
                Sql.of(
                    "UPDATE %1$s SET %2$s = NOW() WHERE %3$s%2$s IS NULL AND "
                        .formatted(
                            plan.target().name().sql(),
                            OwnColumns.DELETED_AT.name(),
                            ShardConditions.within(plan))),
                some));
  }

  private void byKeys(List<Key> all, Consumer<List<Key>> statement) {
    for (List<Key> some : keys.statements(all)) {
      try {
        statement.accept(some);
      } catch (DatabaseException e) {
        // A key that the target's column cannot even hold has no row there.
        if (!e.state().startsWith("22")) {
          throw e;
        }
        if (some.size() > 1) {
          Lists.partition(some, (some.size() + 1) / 2).forEach(half -> byKeys(half, statement));
        }
      }
    }
  }

  /** Foreign keys are not followed: a cascade would take rows that another table's rules keep. */
  private void deleteWithoutCascades(List<Key> some) {
    Session session = store.session();
    String verb =
        session.isMariaDb()
            ? "SET STATEMENT foreign_key_checks = 0 FOR DELETE"
            : "DELETE /*+ SET_VAR(foreign_key_checks = OFF) */";
    Sql delete =
        keys.among(
            Sql.of(
                verb
                    + " FROM "
                    + plan.target().name().sql()
                    + " WHERE "
                    + ShardConditions.within(plan)),
            some);
    if (!session.version().isMySqlBefore(80003)) {
      store.statements().run(delete);
      return;
    }
    // MySQL 5.7 has no hint for it.
    session.execute("SET foreign_key_checks = 0");
    try {
      store.statements().run(delete);
    } finally {
      session.execute("SET foreign_key_checks = 1");
    }
  }

  /** A failed statement is undone alone, so halving it finds the rows at fault. */
  private void put(List<Outcome.Kept> rows) {
    if (rows.isEmpty()) {
      return;
    }
    try {
      if (rows.size() == 1 && GROWTH * Values.size(rows.get(0).row()) > packetBytes / 2) {
        putLarge(rows.get(0));
      } else {
        store.statements().run(insert(rows, Sql::value));
        takesRows = true;
      }
    } catch (DatabaseException e) {
      if (!Fault.of(e).blamesRow()) {
        throw e;
      }
      if (rows.size() > 1) {
        Lists.partition(rows, (rows.size() + 1) / 2).forEach(this::put);
      } else if (!putWithEmptyEnums(rows.get(0))) {
        // Every row of a table may have lost its parent, so a trial would prove nothing.
        if (!takesRows && !sparesSomeRows.test(e.code()) && !Fault.isOrphan(e)) {
          throw e;
        }
        refuse(RefusedRow.of(rows.get(0).key(), e, plan));
      }
    }
  }

  private void putLarge(Outcome.Kept kept) {
    for (int i = 0; i < columns.size(); i++) {
      if (StagedValues.length(kept.row()[i]) > packetBytes) {
        refuse(
            new Outcome.Rejected(
                kept.key(),
                columns.get(i).name(),
                "The value is larger than the target's max_allowed_packet.",
                false));
        return;
      }
    }
    try (StagedValues staged = new StagedValues(store, packetBytes)) {
      store.statements().run(insert(List.of(kept), staged::add));
    }
  }

  /**
   * A lax source stores a bad ENUM value as the empty one, which a strict session cannot write. So
   * the row is written laxly, and stands only if those values are all that the server warns of.
   */
  private boolean putWithEmptyEnums(Outcome.Kept kept) {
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
    Session session = store.session();
    session.execute(
        "SET @strict = @@sql_mode, sql_mode = REPLACE(@@sql_mode, 'STRICT_ALL_TABLES', '')");
    try {
      delete(List.of(kept.key()));
      store.statements().run(insert(List.of(kept), Sql::value));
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

  private void refuse(Outcome.Rejected reject) {
    budget.spend(reject.key());
    refused.add(reject);
    delete(List.of(reject.key()));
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
    if (!deletesFirst) {
      // The key is assigned too: its letter case may be what changed.
      sql.add(
          names.stream()
              .map(name -> name + "=VALUES(" + name + ")")
              .collect(joining(",", " ON DUPLICATE KEY UPDATE ", "")));
    }
    return sql;
  }
}
