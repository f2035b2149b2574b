package dev.sluice.benchmark.data;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * What has been written to a source table.
 *
 * @param changes how many rows were inserted, updated or deleted
 * @param lastKeys keys that were changed late, so chosen that every lane or batch has some
 */
public record Load(Table table, int changes, List<Integer> lastKeys) {
  private static final int ROWS_PER_TRANSACTION = 1_000;
  private static final int LAST_KEYS = 500;
  private static final int SAMPLE_STEP = 251;

  /** Adds rows to an empty table, a thousand in each transaction. */
  public static Load inserts(Server server, Table table, int rows) {
    return new Load(table, 0, List.of()).andInserts(server, rows);
  }

  /** Adds more rows to a table that has had only inserts. */
  public Load andInserts(Server server, int rows) {
    int end = changes + rows;
    List<String> statements = new ArrayList<>();
    for (int first = changes + 1; first <= end; first += ROWS_PER_TRANSACTION) {
      statements.add(table.insert(first, Math.min(end, first + ROWS_PER_TRANSACTION - 1)));
    }
    commitEach(server, statements);
    return new Load(table, end, lastOf(IntStream.rangeClosed(1, end).boxed().toList()));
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
    return new Load(table, transactions, lastOf(changed));
  }

  /** The very last, for lanes that split keys by hash, and a sample, for batches that overtake. */
  private static List<Integer> lastOf(List<Integer> changed) {
    return IntStream.range(0, LAST_KEYS)
        .flatMap(back -> IntStream.of(back, back * SAMPLE_STEP))
        .filter(back -> back < changed.size())
        .mapToObj(back -> changed.get(changed.size() - 1 - back))
        .distinct()
        .toList();
  }

  /** Writing the source is not measured, so its commits need not wait for the disk. */
  private static void commitEach(Server server, List<String> statements) {
    server.unlogged("SET GLOBAL innodb_flush_log_at_trx_commit = 0");
    Lists.partition(statements, 2_000).forEach(some -> server.execute(String.join(";", some)));
    server.unlogged("SET GLOBAL innodb_flush_log_at_trx_commit = 1");
  }
}
