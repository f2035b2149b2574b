package dev.sluice.scenarios;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import dev.sluice.scenarios.kit.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every column type arrives exactly, the same by the first copy as by the binlog. */
class TypesIT {
  /** A type, then values. Each gets a table of its own, and one more where it is the key. */
  private static final String TYPES =
      """
      TINYINT(1) | -128 | 42
      INT(5) UNSIGNED ZEROFILL | 7 | 4294967295
      BIGINT UNSIGNED | 18446744073709551615 | 0
      DECIMAL(30,10) | '-12345678901234567890.0000000001' | 0
      FLOAT | 1.1 | 3.4028234e38 | 16777217 | 1e-45
      DOUBLE | 1e-300 | 1.7976931348623157e308 | 0.1e0 + 0.2e0
      DOUBLE(8,2) | 1.1 | -3.35
      BIT(64) | 0xFFFFFFFFFFFFFFFF | 0 | 48
      YEAR | 2024 | 0
      DATE | '2024-02-29' | '0000-00-00' | '2024-00-10' | '2023-02-31'
      DATETIME(6) | '2024-03-10 02:30:00.000123' | 0
      TIMESTAMP(6) | '2024-11-03 13:30:00.5' | '2024-11-03 14:30:00.5' | 0
      TIME(1) | '-838:59:58.5' | '-00:00:00.1' | 0
      ENUM('2','1','0','it''s','a\\\\b') | '1' | '0' | 'it''s' | 5 | 'no such label'
      SET('z','y','x') | 'x,z' | '' | 'y'
      CHAR(4) | 'a' | '' | '中😀'
      VARCHAR(9) | 'a ' | 'b\\0\\\\''"?' | '\uFFFD'
      VARCHAR(8) CHARACTER SET latin1 | 'café' | _latin1 0x819D
      VARCHAR(8) CHARACTER SET gbk | '中文' | _gbk 0x955C
      VARCHAR(8) CHARACTER SET cp932 | _cp932 0xED40 | _cp932 0xFA5C
      CHAR(4) CHARACTER SET utf16 | '😀' | 'a'
      BINARY(4) | 0x6100 | '' | 0x20202020
      VARBINARY(8) | 0x00FF80 | ''
      """;

  private static final String NOT_KEYS =
      """
      BLOB | 0xE4B8AD00 | ''
      TEXT | '中😀 ' | REPEAT('x', 60000)
      JSON | '{"k": "中", "n": [1, 2.5, 1e100, null], "\\\\"": "\\\\b"}' | '[]' | 'null' | JSON_OBJECT('a b', JSON_ARRAY(0.1e0 + 0.2e0, 12345678901234567.89))
      GEOMETRY | POINT(1, 2) | ST_GeomFromText('LINESTRING(0 0, 1 1)')
      ENUM('😀','😎','x') COLLATE utf8mb4_bin | 1 | 2 | 3
      """;

  private static final String MARIADB =
      """
      UUID | '123e4567-e89b-12d3-a456-4266554400ff' | '00000000-0000-0000-0000-000000000100'
      INET6 | '::1' | '2001:db8::' | '::ffff:1.2.3.4'
      """;

  private record Case(String table, String type, List<String> values, boolean isKey) {}

  @Test
  void valuesArriveExactlyAndVerifyAgrees() {
    Server db = Server.shared();
    List<Case> cases = cases(TYPES + (db.isMariaDb() ? MARIADB : ""), true, "key");
    cases.addAll(cases(TYPES + NOT_KEYS + (db.isMariaDb() ? MARIADB : ""), false, "value"));
    for (Case one : cases) {
      db.sql(
          "CREATE TABLE raw.%s (id INT NOT NULL, v %s %s, PRIMARY KEY (%s))"
              .formatted(
                  one.table,
                  one.type,
                  one.isKey ? "NOT NULL" : "NULL",
                  one.isKey ? "v, id" : "id"));
      insert(db, one, 1);
    }
    db.sql(
        "CREATE TABLE raw.hidden (id INT PRIMARY KEY, s INT AS (id + 1) STORED, v INT AS (id * 2) VIRTUAL, i INT /*!80023 INVISIBLE */ /*M! INVISIBLE */ DEFAULT 5); INSERT INTO raw.hidden (id) VALUES (1)");

    db.sql(
        """
        CREATE TABLE raw.zoned (id INT, made TIMESTAMP(1), day DATE AS (DATE(made)) VIRTUAL, PRIMARY KEY (made, id));
        INSERT INTO raw.zoned (id, made) SELECT n, TIMESTAMP '2025-06-02 03:00:00.5' + INTERVAL n DIV 2 HOUR FROM %s;
        CREATE TABLE raw.hashed (id INT, PRIMARY KEY (id) USING HASH) ENGINE = MEMORY; INSERT INTO raw.hashed SELECT id FROM raw.zoned;
        """
            .formatted(Server.numbers(200)));

    try (Sluice sluice =
        new Sluice(
                db,
                cases.stream().map(one -> Sluice.copy(one.table)).collect(joining())
                    + Stream.of("hidden", "zoned", "hashed").map(Sluice::copy).collect(joining()))
            .start()
            .awaitCalm()) {
      for (Case one : cases) {
        insert(db, one, 2);
        db.sql(
            "DELETE FROM raw.%1$s WHERE id %% 100 = 2; UPDATE raw.%1$s SET id = 999 WHERE id = 203"
                .formatted(one.table));
      }
      db.sql(
          "INSERT INTO raw.hidden (id, i) VALUES (2, 6), (3, 7); UPDATE raw.hidden SET i = 8 WHERE id = 3");
      db.sql(
          "SET time_zone = '-05:00'; INSERT INTO raw.zoned (id, made) VALUES (0, '2025-06-02 23:00:00'); DELETE FROM raw.hashed WHERE id = 7");
      sluice.awaitCalm();

      for (Case one : cases) {
        String exact = one.type.matches("(FLOAT|DOUBLE).*") ? "v * 1e0" : "HEX(CAST(v AS BINARY))";
        List<String> right = db.rows("SELECT id, " + exact + " FROM raw." + one.table);
        assertThat(right).hasSizeGreaterThan(100);
        Wait.until(one.toString())
            .untilAsserted(
                () ->
                    assertThat(db.rows("SELECT id, " + exact + " FROM clean." + one.table))
                        .isEqualTo(right));
      }
      db.awaitEqual("SELECT id, s, v, i FROM raw.hidden", "SELECT * FROM clean.hidden");
      db.awaitEqual("SELECT * FROM raw.zoned", "SELECT * FROM clean.zoned");
      db.awaitEqual("SELECT * FROM raw.hashed", "SELECT * FROM clean.hashed");
      assertThat(sluice.report().tables()).allMatch(table -> table.passes() == 0);
      assertThat(sluice.expect(0, "verify")).doesNotContain("refused");
    }
  }

  /** Enough rows of each value that a copy and a comparison must find their place by it. */
  private static void insert(Server db, Case one, int round) {
    String script =
        one.values.stream()
            .map(
                value ->
                    "INSERT INTO raw.%s SELECT %d + n, %s FROM %s;"
                        .formatted(
                            one.table,
                            200 * (round - 1) + 1_000 * one.values.indexOf(value),
                            value,
                            Server.numbers(40)))
            .collect(joining());
    db.sql(
        "SET sql_mode = 'ALLOW_INVALID_DATES';"
            + script
            + (one.isKey
                ? ""
                : "INSERT INTO raw.%s VALUES (%d, NULL)".formatted(one.table, -round)));
  }

  private static List<Case> cases(String lines, boolean isKey, String prefix) {
    List<Case> cases = new ArrayList<>();
    for (String line : lines.lines().toList()) {
      List<String> parts = Splitter.on(" | ").splitToList(line);
      cases.add(
          new Case(prefix + cases.size(), parts.get(0), parts.subList(1, parts.size()), isKey));
    }
    return cases;
  }
}
