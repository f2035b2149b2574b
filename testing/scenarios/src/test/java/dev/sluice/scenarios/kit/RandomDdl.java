package dev.sluice.scenarios.kit;

import java.util.List;
import java.util.Random;

/**
 * Seeded migrations of the tables in {@code raw}. Each table has the key {@code id}, and a column
 * {@code email} that stays. Any other column may be copied, renamed, dropped or retyped.
 */
public final class RandomDdl {
  private static final List<String> REUSED_NAMES = List.of("ssn", "name", "note");

  private final Server db;
  private final Random dice;
  private int names;

  public RandomDdl(Server db, long seed) {
    this.db = db;
    this.dice = new Random(seed);
  }

  public List<String> columns(String database, String table) {
    return columns(database, table, "TRUE");
  }

  /** Runs one migration, and returns it. */
  public String migrate(String table) {
    List<String> plain = columns("raw", table, "EXTRA = '' AND COLUMN_NAME NOT IN ('id', 'email')");
    List<String> readable = columns("raw", table, "EXTRA = '' AND COLUMN_NAME <> 'id'");
    // MySQL lets no column change while a generated one reads it.
    List<String> generated = columns("raw", table, "EXTRA <> ''");
    String one = plain.isEmpty() ? "" : pick(plain);
    String other = plain.isEmpty() ? "" : pick(plain);
    String name = newName(table);
    String sql =
        switch (!generated.isEmpty() ? -1 : plain.size() < 2 ? dice.nextInt(3) : dice.nextInt(13)) {
          case -1 -> "ALTER TABLE @ DROP " + generated.get(0);
          case 0 ->
              "ALTER TABLE @ ADD %s VARCHAR(40) DEFAULT 'plain' AFTER %s"
                  .formatted(name, pick(readable));
          case 1 ->
              "ALTER TABLE @ ADD %1$s VARCHAR(40); UPDATE @ SET %1$s = %2$s"
                  .formatted(name, pick(readable));
          case 2 ->
              "ALTER TABLE @ ADD %s VARCHAR(40) AS (LEFT(%s, 40)) VIRTUAL"
                  .formatted(name, pick(readable));
          case 3 -> "ALTER TABLE @ DROP " + one;
          case 4 -> "ALTER TABLE @ CHANGE %s %s VARCHAR(40)".formatted(one, name);
          case 5 ->
              "ALTER TABLE @ CHANGE %1$s %2$s VARCHAR(40), ADD %1$s VARCHAR(40)"
                  .formatted(one, name);
          case 6 ->
              "ALTER TABLE @ CHANGE %1$s t VARCHAR(40); ALTER TABLE @ CHANGE %2$s %1$s VARCHAR(40); ALTER TABLE @ CHANGE t %2$s VARCHAR(40)"
                  .formatted(one, one.equals(other) ? otherThan(one, plain) : other);
          case 7 ->
              "ALTER TABLE @ DROP %1$s, CHANGE %2$s %1$s VARCHAR(40)"
                  .formatted(one, otherThan(one, plain));
          case 8 -> "UPDATE @ SET %1$s = id; ALTER TABLE @ MODIFY %1$s INT".formatted(one);
          case 9 ->
              "ALTER TABLE @ ADD %1$s VARCHAR(40) FIRST; UPDATE @ SET %1$s = 'plain' ORDER BY id LIMIT 1"
                  .formatted(name);
          case 10 ->
              "ALTER TABLE @ COMMENT '%s'; UPDATE @ SET id = id + 1000 ORDER BY id LIMIT 1; OPTIMIZE TABLE @; UPDATE @ SET id = id - 1000 WHERE id > 1000"
                  .formatted(name);
          case 11 -> "ALTER TABLE @ DROP %1$s; ALTER TABLE @ ADD %1$s VARCHAR(40)".formatted(one);
          default ->
              "ALTER TABLE @ MODIFY %s %s"
                  .formatted(one, pick(List.of("TEXT", "VARCHAR(90) AFTER id")));
        };
    return run(sql.replace("@", "raw." + table));
  }

  /** Gives each of two tables the other's name, in one statement or in three. */
  public String swap(String one, String other) {
    return run(
        "USE raw; RENAME TABLE %1$s TO aside%3$s %2$s TO %1$s%3$s aside TO %2$s"
            .formatted(one, other, dice.nextBoolean() ? "," : "; RENAME TABLE"));
  }

  private String run(String sql) {
    db.sql(sql);
    return sql;
  }

  private List<String> columns(String database, String table, String condition) {
    return db.rows(
        "SELECT COLUMN_NAME FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = '%s' AND TABLE_NAME = '%s' AND %s"
            .formatted(database, table, condition));
  }

  private String newName(String table) {
    String reused = pick(REUSED_NAMES);
    return columns("raw", table).contains(reused) ? "c" + names++ : reused;
  }

  private String otherThan(String one, List<String> columns) {
    return pick(columns.stream().filter(name -> !name.equals(one)).toList());
  }

  private String pick(List<String> choices) {
    return choices.get(dice.nextInt(choices.size()));
  }
}
