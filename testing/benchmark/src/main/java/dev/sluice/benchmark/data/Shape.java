package dev.sluice.benchmark.data;

import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A kind of table: its columns, the first of which is the key {@code id}, and its rules. */
public record Shape(
    String name, List<Column> columns, Map<String, String> keep, Map<String, String> set) {
  /** A column, with the SQL that gives its value in row number {@code seq}. */
  public record Column(String name, String type, String value) {}

  private static final Column ID = new Column("id", "INT PRIMARY KEY", "seq");

  /** A tenth of the ages are below 10. */
  private static final Column AGE = new Column("age", "INT", "seq * 37 % 100");

  public static final Shape USERS =
      new Shape(
          "t_user",
          List.of(ID, new Column("name", "VARCHAR(64)", "CONCAT('user ', seq)"), AGE),
          ImmutableMap.of("old_enough", "age >= 10"),
          ImmutableMap.of());

  /** Its keys have the form of random UUIDs, under the server's case-blind collation. */
  public static final Shape UUIDS =
      new Shape(
          "t_uuid",
          List.of(
              new Column(
                  "id",
                  "CHAR(36) PRIMARY KEY",
                  "INSERT(INSERT(INSERT(INSERT(MD5(seq), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-')"),
              USERS.columns.get(1),
              AGE),
          USERS.keep,
          USERS.set);

  /** The transform {@code CleanRow} has the same five rules in Java. */
  public static final Shape WIDE =
      new Shape(
          "t_wide",
          wideColumns(),
          ImmutableMap.of("old_enough", "age >= 10", "genuine", "status <> 'test'"),
          ImmutableMap.of(
              "name", "TRIM(name)", "email", "LOWER(email)", "amount", "ROUND(amount * 1.2, 2)"));

  public static Shape named(String name) {
    return Stream.of(USERS, UUIDS, WIDE)
        .filter(shape -> shape.name.equals(name))
        .findFirst()
        .orElseThrow();
  }

  /** The SQL for the key of a row, given the SQL for its number. */
  public String key(String number) {
    return columns.get(0).value().replace("seq", number);
  }

  public List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  private static List<Column> wideColumns() {
    List<Column> columns =
        new ArrayList<>(
            List.of(
                ID,
                new Column("name", "VARCHAR(64)", "CONCAT('  user ', seq, ' ')"),
                AGE,
                new Column("email", "VARCHAR(128)", "CONCAT('User.', seq, '@Example.COM')"),
                new Column("status", "VARCHAR(16)", "IF(seq % 53 = 0, 'test', 'active')"),
                new Column("amount", "DECIMAL(12,2)", "seq * 7919 % 1000000 / 100")));
    for (int group = 1; group <= 4; group++) {
      String noise = "CRC32(seq * 4 + " + group + ")";
      columns.addAll(
          List.of(
              new Column("code" + group, "VARCHAR(16)", "HEX(" + noise + ")"),
              new Column(
                  "note" + group, "VARCHAR(64)", "IF(seq % 5 = 0, NULL, MD5(" + noise + "))"),
              new Column("count" + group, "INT", noise + " % 1000"),
              new Column("ref" + group, "BIGINT", noise),
              new Column("price" + group, "DECIMAL(12,2)", noise + " % 100000 / 100"),
              new Column("time" + group, "DATETIME", "FROM_UNIXTIME(" + noise + " DIV 4)")));
    }
    return List.copyOf(columns);
  }
}
