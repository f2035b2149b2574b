package dev.sluice.binlog;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The table {@code raw.t}: a key, columns of chosen types, and seeded random rows. */
public final class RandomTable {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int ROWS = Integer.getInteger("rows", 150);
  private static final List<String> CHARSETS =
      List.of(
          "utf8mb4", "utf8mb3", "ascii", "latin1", "gbk", "sjis", "ujis", "koi8r", "ucs2", "utf16",
          "utf16le", "utf32");

  private final List<String> types = new ArrayList<>();
  private final List<Function<RandomLiterals, String>> literals = new ArrayList<>();

  RandomTable with(String type, Function<RandomLiterals, String> literal) {
    types.add(type);
    literals.add(literal);
    return this;
  }

  public RandomTable numbers() {
    List<String> integers = List.of("TINYINT", "SMALLINT", "MEDIUMINT", "INT", "BIGINT");
    for (int i = 0; i < integers.size(); i++) {
      int bits = i == 4 ? 64 : 8 * (i + 1);
      with(integers.get(i), r -> r.integer(bits));
      with(integers.get(i) + " UNSIGNED", r -> r.bits(bits));
    }
    for (int bits : new int[] {1, 7, 8, 9, 33, 63, 64}) {
      with("BIT(" + bits + ")", r -> r.bits(bits));
    }
    for (int[] d : new int[][] {{1, 0}, {4, 4}, {9, 0}, {10, 2}, {18, 9}, {30, 10}, {65, 30}}) {
      with("DECIMAL(%d,%d)".formatted(d[0], d[1]), r -> r.decimal(d[0], d[1]));
    }
    return with("TINYINT(1)", r -> r.integer(7))
        .with("INT(8) ZEROFILL", r -> r.bits(32))
        .with("DECIMAL(8,2) ZEROFILL", r -> r.decimal(8, 2))
        .with("YEAR", r -> r.oneOf("0", "1901 + " + r.below(255)))
        .with("FLOAT", r -> r.real(45))
        .with("FLOAT(7,2)", r -> r.decimal(7, 2))
        .with("DOUBLE", r -> r.oneOf(r.real(307), r.real(307), "-0e0", "5e-324"))
        .with("DOUBLE(12,3)", r -> r.decimal(12, 3));
  }

  public RandomTable temporals() {
    for (int scale = 0; scale <= 6; scale++) {
      with("DATETIME(" + scale + ")", RandomLiterals::datetime);
      with("TIMESTAMP(" + scale + ") NULL", RandomLiterals::timestamp);
      with("TIME(" + scale + ")", RandomLiterals::time);
    }
    return with("DATE", r -> "'" + r.date() + "'");
  }

  public RandomTable strings() {
    for (String charset : CHARSETS) {
      with("CHAR(4) CHARACTER SET " + charset, r -> r.text(4));
      with("VARCHAR(70) CHARACTER SET " + charset, r -> r.text(20));
    }
    for (String size : List.of("TINY", "", "MEDIUM", "LONG")) {
      with(size + "TEXT", r -> r.text(40));
      with(size + "BLOB", r -> r.bytes(40));
    }
    String many = IntStream.range(0, 300).mapToObj(i -> "'v" + i + "'").collect(joining(","));
    String members = IntStream.range(0, 64).mapToObj(i -> "'m" + i + "'").collect(joining(","));
    return with("CHAR(0)", r -> "''")
        .with("CHAR(255)", r -> r.text(255))
        .with("BINARY(4)", r -> r.bytes(4))
        .with("VARBINARY(300)", r -> r.bytes(300))
        .with("ENUM('2','1','0','it''s','a\\\\b','中,é')", r -> r.below(7))
        .with("ENUM('é','x') CHARACTER SET latin1", r -> r.below(3))
        .with("ENUM(" + many + ")", r -> r.below(301))
        .with("SET('x','y','中')", r -> r.bits(3))
        .with("SET(" + members + ")", r -> r.bits(64))
        .with("GEOMETRY", r -> "ST_GeomFromText('LINESTRING(0 0, 1 " + r.below(9) + ")', 0)")
        .with("POINT", r -> "POINT(" + r.real(20) + ", 2)");
  }

  public RandomTable json() {
    return with("JSON", r -> "JSON_ARRAY(" + r.json(3) + ")")
        .with("JSON", r -> r.oneOf("'1'", "'\"a\"'", "'null'", "'2.50'", "'{}'"))
        .with("JSON", r -> "JSON_ARRAY(" + r.real(300) + ", " + r.real(17) + ")");
  }

  public RandomTable mariaDbOnly() {
    return with("UUID", RandomLiterals::uuid)
        .with("INET4", r -> "'" + r.below(256) + ".0." + r.oneOf("0.0", "255.1") + "'")
        .with("INET6", RandomLiterals::inet6)
        .with("YEAR(2)", r -> r.oneOf("0", "1901 + " + r.below(255)))
        .with("VARCHAR(255) CHARACTER SET latin1 COMPRESSED", r -> r.text(255))
        .with("VARCHAR(500) COMPRESSED", r -> r.text(500))
        .with("BLOB COMPRESSED", r -> "REPEAT(" + r.bytes(9) + ", " + r.below(99) + ")")
        .with("TINYTEXT COMPRESSED", r -> r.text(60))
        .with("DECIMAL(5,2)", r -> r.decimal(5, 2));
  }

  public String create() {
    return IntStream.range(0, types.size())
        .mapToObj(i -> "c" + i + " " + types.get(i))
        .collect(joining(", ", "CREATE TABLE raw.t (id INT PRIMARY KEY, ", ")"));
  }

  public String insert() {
    RandomLiterals random = new RandomLiterals(SEED);
    return IntStream.range(0, ROWS)
        .mapToObj(
            id ->
                literals.stream()
                    .map(literal -> random.below(12).equals("0") ? "NULL" : literal.apply(random))
                    .collect(joining(", ", "(" + id + ", ", ")")))
        .collect(joining(", ", "SET sql_mode = ''; INSERT IGNORE INTO raw.t VALUES ", ""));
  }
}
