package dev.sluice.benchmark.data;

import com.google.common.collect.Lists;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * What has been written to a source table.
 *
 * @param changes how many rows were inserted, updated or deleted
 * @param lastKeys the SQL for keys that were changed late, from the last back, so chosen that every
 *     lane or batch has some
 * @param changedKeys a query for each changed key, id, in the order n in which the floor writes
 *     them
 * @param firstChange a condition that no target row meets until one of the first changes has
 *     arrived
 */
public record Load(
    Table table, int changes, List<String> lastKeys, String changedKeys, String firstChange) {
  /** The target's rows before a load of updates. */
  public static final String BEFORE = "raw.before_updates";

  private static final String ANY_ROW = "id <> '0'";
  private static final int ROWS_PER_TRANSACTION = 1_000;
  private static final int LAST_KEYS = 500;
  private static final int SAMPLE_STEP = 251;

  /** Adds rows to an empty table, a thousand in each transaction. */
  public static Load inserts(Server server, Table table, int rows) {
    return inserted(table, 0).andInserts(server, rows);
  }

  /** Describes this many rows that were inserted in the order of their numbers. */
  public static Load inserted(Table table, int rows) {
    return new Load(
        table,
        rows,
        lastOf(rows, index -> table.shape().key(Integer.toString(index + 1))),
        numbered(table, rows),
        ANY_ROW);
  }

  /**
   * Fills a table of users outside the binlog, and then updates as many random rows as it has, a
   * thousand in each transaction.
   */
  public static Load updates(Server server, Table table, int rows) throws SQLException {
    server.unlogged(table.insert(1, rows) + "; CREATE TABLE " + BEFORE + " " + table.expected());
    UnaryOperator<String> key =
        number -> "CONV(LEFT(MD5(%s), 8), 16, 10) MOD %d + 1".formatted(number, rows);
    BiFunction<Integer, Integer, String> keys =
        (first, last) ->
            "SELECT seq, CAST(%s AS SIGNED) AS id FROM raw.seq_%d_to_%d"
                .formatted(key.apply("seq"), first, last);
    List<String> statements = new ArrayList<>();
    for (int first = 1; first <= rows; first += ROWS_PER_TRANSACTION) {
      statements.add(
          "UPDATE (%s) k STRAIGHT_JOIN %s t USING (id) SET name = CONCAT('changed ', seq), age = CRC32(seq) MOD 100"
              .formatted(
                  keys.apply(first, Math.min(rows, first + ROWS_PER_TRANSACTION - 1)),
                  table.source()));
    }
    commitEach(server, statements);
    List<String> ids = server.column("SELECT id FROM (" + keys.apply(1, rows) + ") k ORDER BY seq");
    return new Load(
        table,
        rows,
        lastOf(rows, ids::get),
        "SELECT MIN(seq) AS n, id FROM (" + keys.apply(1, rows) + ") k GROUP BY id",
        "name LIKE 'changed%' AND id IN (" + String.join(",", ids.subList(0, 40)) + ")");
  }

  /** Adds more rows to a table that has had only inserts. */
  public Load andInserts(Server server, int rows) {
    int end = changes + rows;
    List<String> statements = new ArrayList<>();
    for (int first = changes + 1; first <= end; first += ROWS_PER_TRANSACTION) {
      statements.add(table.insert(first, Math.min(end, first + ROWS_PER_TRANSACTION - 1)));
    }
    commitEach(server, statements);
    return inserted(table, end);
  }

  /**
   * Commits one change at a time to an empty table of users: of every ten, five inserts, four
   * updates and a delete. Updates and deletes hit a random row that exists.
   */
  public static Load mixed(Server server, Table table, int transactions) {
    SplittableRandom random = new SplittableRandom(1);
    List<String> statements = new ArrayList<>();
    List<Integer> living = new ArrayList<>();
    List<Integer> changed = new ArrayList<>();
    int highestKey = 0;
    for (int change = 0; change < transactions; change++) {
      String name = "'user " + change + "'";
      int age = random.nextInt(100);
      if (change % 2 == 0) {
        highestKey++;
        living.add(highestKey);
        changed.add(highestKey);
        statements.add(
            "INSERT INTO "
                + table.source()
                + " VALUES ("
                + highestKey
                + ", "
                + name
                + ", "
                + age
                + ")");
        continue;
      }
      int last = living.size() - 1;
      Collections.swap(living, random.nextInt(living.size()), last);
      int key = living.get(last);
      changed.add(key);
      if (change % 10 == 9) {
        living.remove(last);
        statements.add("DELETE FROM " + table.source() + " WHERE id = " + key);
      } else {
        statements.add(
            "UPDATE "
                + table.source()
                + " SET name = "
                + name
                + ", age = "
                + age
                + " WHERE id = "
                + key);
      }
    }
    commitEach(server, statements);
    return new Load(
        table,
        transactions,
        lastOf(transactions, index -> changed.get(index).toString()),
        numbered(table, highestKey),
        ANY_ROW);
  }

  /** The very last, for lanes that split keys by hash, and a sample, for batches that overtake. */
  private static List<String> lastOf(int changes, IntFunction<String> keyOfChange) {
    return IntStream.range(0, LAST_KEYS)
        .flatMap(back -> IntStream.of(back, back * SAMPLE_STEP))
        .filter(back -> back < changes)
        .sorted()
        .mapToObj(back -> keyOfChange.apply(changes - 1 - back))
        .distinct()
        .toList();
  }

  private static String numbered(Table table, int rows) {
    return "SELECT seq AS n, CAST(%s AS %s) AS id FROM raw.seq_1_to_%d"
        .formatted(
            table.shape().key("seq"),
            table.shape().equals(Shape.UUIDS) ? "CHAR(36)" : "SIGNED",
            rows);
  }

  /** Writing the source is not measured, so its commits need not wait for the disk. */
  private static void commitEach(Server server, List<String> statements) {
    server.unlogged("SET GLOBAL innodb_flush_log_at_trx_commit = 0");
    Lists.partition(statements, 2_000).forEach(some -> server.execute(String.join(";", some)));
    server.unlogged("SET GLOBAL innodb_flush_log_at_trx_commit = 1");
  }
}
