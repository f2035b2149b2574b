package dev.sluice.proof.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.Key;
import dev.sluice.database.Checksums;
import dev.sluice.database.TableReader;
import dev.sluice.planning.cleaning.Cleaner;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each type in PostgreSQL: what it becomes, what is stored, and that a comparison agrees. */
class PostgresTypesTest {
  /**
   * A MySQL type, PostgreSQL's, and then each value, with what PostgreSQL prints if that differs.
   */
  private static final String KEYS =
      """
      TINYINT UNSIGNED | smallint | 255 | 0
      SMALLINT UNSIGNED | integer | 65535 | 0
      MEDIUMINT | integer | -8388608 | 1
      INT(5) UNSIGNED ZEROFILL | bigint | 7 | 4294967295
      BIGINT | bigint | -9223372036854775808 | 9223372036854775807
      BIGINT UNSIGNED | numeric(20,0) | 18446744073709551615 | 0
      DECIMAL(30,10) | numeric(30,10) | -12345678901234567890.0000000001 | 100.0000000000 | 0.0000000000
      FLOAT | real | 1.1 | 3.4028234e38 => 3.4028235e+38 | 16777217 => 1.6777216e+07 | 1e-45
      DOUBLE | double precision | 1e-300 | 1.7976931348623157e+308 | 0.1e0 + 0.2e0 => 0.30000000000000004 | 100
      BIT(1) | smallint | 1 | 0
      BIT(64) | numeric(20,0) | 0xFFFFFFFFFFFFFFFF => 18446744073709551615 | 48
      YEAR | smallint | 2024 | 0
      DATE | date | '2024-02-29' | '0001-01-01' | '9999-12-31' | '1582-10-10'
      DATETIME(6) | timestamp(6) without time zone | '2024-03-10 02:30:00.000123' | '2024-03-10 00:00:00'
      TIMESTAMP(3) | timestamp(3) with time zone | '2024-11-03 13:30:00.5' => 2024-11-03 05:30:00.5+00 | '2024-11-03 08:00:00' => 2024-11-03 00:00:00+00
      TIME(1) | interval(1) | '-838:59:58.5' | '-00:00:00.1' | '00:00:00' | '100:00:00'
      ENUM('z','a','it''s') | text | 'z' | 'a' | 'it''s' => it's | 'no such label' =>
      SET('z','y','x') | text | 'x,z' => z,x | '' | 'y'
      CHAR(4) | character varying(4) | 'a  ' => a | '' | '中😀' | 'NULL'
      VARCHAR(9) | character varying(9) | 'a ' | 'B' | '\\\\N''"?{,|' => \\N'"?{,| | '\uFFFD'
      VARCHAR(8) CHARACTER SET latin1 | character varying(8) | 'café€' | _latin1 0x819D => \u0081\u009d
      VARCHAR(8) CHARACTER SET gbk | character varying(8) | '中文' | _gbk 0x955C => 昞
      CHAR(4) CHARACTER SET utf16 | character varying(4) | '😀' | 'a'
      BINARY(4) | bytea | 0x6100 => \\x61000000 | 0x20202020 => \\x20202020
      VARBINARY(8) | bytea | 0x00FF80 => \\x00ff80 | '' => \\x | 0x7F => \\x7f
      """;

  private static final String NOT_KEYS =
      """
      BLOB | bytea | 0xE4B8AD00 => \\xe4b8ad00
      TEXT | text | '中😀 ' | 'a\\tb\\r\\b' => a\tb\r\b
      GEOMETRY | bytea | POINT(1, 2) => \\x000000000101000000000000000000f03f0000000000000040
      ENUM('😀','😎','x') COLLATE utf8mb4_bin | character varying(5) | 2 => 😎
      """;

  private static final String MARIADB =
      """
      UUID | uuid | '123e4567-e89b-12d3-a456-4266554400ff' | '00000000-0000-1000-8000-ff0000000100'
      INET6 | text | '::1' | '2001:db8::' | '::ffff:1.2.3.4'
      """;

  /** MariaDB's JSON is text. */
  private static final String MYSQL =
      """
      JSON | jsonb | '{"k": "中", "nn": [1, 2.5, null]}' | 'null' | '[1e20]' => [100000000000000000000] | JSON_ARRAY(12345678901234567.89) => [12345678901234567.89]
      """;

  private static final Pair PAIR = Pair.shared();
  private static final AtomicInteger TABLES = new AtomicInteger();

  static Stream<String> keys() {
    return lines(KEYS + (PAIR.source.isMariaDb() ? MARIADB : ""));
  }

  static Stream<String> values() {
    return Stream.concat(keys(), lines(NOT_KEYS + (PAIR.source.isMariaDb() ? "" : MYSQL)));
  }

  @ParameterizedTest
  @MethodSource("values")
  void aValueArrivesExactlyAndAnyChangeToItIsFound(String line) throws InterruptedException {
    Case one = new Case(line);
    Cleaner cleaner = one.copy("NULL", "id");
    assertThat(PAIR.differences(cleaner)).isEmpty();
    // The two servers print a number with an exponent in JSON differently.
    assertThat(sumsAgree(cleaner.plan())).isEqualTo(!line.startsWith("JSON"));

    PAIR.target.execute("UPDATE clean." + one.table + " SET v = NULL WHERE id = 3");
    assertThat(PAIR.differences(cleaner)).containsExactly("DIFFERENT id=3");
  }

  @ParameterizedTest
  @MethodSource("keys")
  void aKeyFindsItsRow(String line) throws InterruptedException {
    Case one = new Case(line);
    Cleaner cleaner = one.copy("NOT NULL", "v, id");
    assertThat(PAIR.differences(cleaner)).isEmpty();

    PAIR.target.execute("UPDATE clean." + one.table + " SET id = 999 WHERE id = 103");
    assertThat(PAIR.differences(cleaner))
        .map(found -> found.replaceFirst(" .*, ", " "))
        .containsExactlyInAnyOrder("MISSING id=103", "EXTRA id=999");

    List<Outcome> deletes = new ArrayList<>();
    TableReader.ofSourceKeys(PAIR.servers.source(), cleaner.plan())
        .scan(Long.MAX_VALUE, key -> deletes.add(new Outcome.Deleted(new Key(key))));
    PAIR.write(cleaner.plan(), deletes);
    assertThat(PAIR.rows("SELECT id FROM clean." + one.table)).containsExactly("999");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      DATE | '2024-02-29' | '0000-00-00' | NULL
      DATE | '2024-02-29' | '2024-00-10' | NULL
      DATE | '2024-02-29' | '2023-02-31' | NULL
      DATETIME(2) | '2024-02-29 01:02:03.5' | '0000-01-01' | NULL
      VARCHAR(9) | 'fine' | 'a\\0b' | ab
      TEXT CHARACTER SET latin1 | 'é' | 'é\\0' | é
      JSON | '[]' | JSON_ARRAY('a\\0') | "[""a""]"
      """)
  void whatPostgresCannotHoldIsARejectThatNamesTheRuleWhichMendsIt(
      String type, String good, String bad, String mended) throws InterruptedException {
    assumeTrue(!type.equals("JSON") || !PAIR.source.isMariaDb());
    String table = "t" + TABLES.incrementAndGet();
    PAIR.source.execute(
        "SET sql_mode = 'ALLOW_INVALID_DATES'; CREATE TABLE raw.%1$s (id INT PRIMARY KEY, v %2$s); INSERT INTO raw.%1$s VALUES (1, %3$s), (2, %4$s)"
            .formatted(table, type, good, bad));
    assertThat(PAIR.differences(PAIR.copy(table, ""))).containsExactly("REFUSED id=2");
    List<String> columns = PAIR.columns(table);
    List<String> first = PAIR.rows("SELECT v FROM clean." + table);
    String reject = Iterables.getOnlyElement(PAIR.rejects(table));
    assertThat(reject).startsWith("id=2|v|");

    assertThat(PAIR.differences(PAIR.copy(table, mending(reject)))).isEmpty();
    assertThat(PAIR.rejects(table)).isEmpty();
    assertThat(PAIR.rows("SELECT v FROM clean." + table + " WHERE id = 2")).containsExactly(mended);
    assertThat(PAIR.columns(table)).isEqualTo(columns);
    assertThat(PAIR.rows("SELECT v FROM clean." + table + " WHERE id = 1")).isEqualTo(first);
  }

  @Test
  void theRuleForAZeroTimestampSaysThatItGivesLocalTime() throws InterruptedException {
    PAIR.source.execute(
        "SET sql_mode = ''; CREATE TABLE raw.stamps (id INT PRIMARY KEY, v TIMESTAMP NULL); INSERT INTO raw.stamps VALUES (1, '2024-02-29 01:02:03'), (2, 0)");
    PAIR.copy("stamps", "");
    String reject = Iterables.getOnlyElement(PAIR.rejects("stamps"));
    assertThat(reject).contains("the source's local time");

    assertThat(PAIR.differences(PAIR.copy("stamps", mending(reject)))).isEmpty();
    assertThat(PAIR.rows("SELECT v FROM clean.stamps ORDER BY id"))
        .containsExactly("2024-02-29 01:02:03", "NULL");
  }

  @Test
  void textThatUnicodeWouldChangeIsAReject() throws InterruptedException {
    PAIR.source.execute(
        "CREATE TABLE raw.twice (id INT PRIMARY KEY, v VARCHAR(9) CHARACTER SET cp932); INSERT INTO raw.twice VALUES (1, _cp932 0xFA5C), (2, _cp932 0xED40)");
    assertThat(PAIR.differences(PAIR.copy("twice", ""))).containsExactly("REFUSED id=2");
    assertThat(PAIR.rejects("twice"))
        .singleElement()
        .asString()
        .contains("do not convert to Unicode and back", "in the source");
  }

  @Test
  void aRangeOfKeysMayEndAtADateThatDoesNotExist() throws InterruptedException {
    PAIR.source.execute(
        """
        SET sql_mode = 'ALLOW_INVALID_DATES'; CREATE TABLE raw.days (id INT, day DATE, n INT, PRIMARY KEY (id, day, n));
        INSERT INTO raw.days SELECT d % 2, ELT(1 + n % 8, '0000-00-00', '2023-00-05', '2023-01-01', '2023-02-00', '2023-02-01', '2023-02-28', '2023-02-31', '2023-03-01'), n
        FROM raw.numbers, raw.digits WHERE n < 72 AND d < 2
        """);
    Cleaner cleaner = PAIR.copy("days", "");
    assertThat(PAIR.differences(cleaner))
        .hasSize(72)
        .allMatch(found -> found.startsWith("REFUSED"));
    assertThat(PAIR.rejects("days")).hasSize(72).allMatch(reject -> reject.contains("in the key"));

    PAIR.target.execute("UPDATE clean.days SET n = n + 100");
    assertThat(PAIR.differences(cleaner))
        .filteredOn(found -> found.startsWith("EXTRA"))
        .hasSize(72)
        .doesNotHaveDuplicates();
  }

  @Test
  void aKeyThatTheSourceHasOnlyInAnotherSpellingIsExtra() throws InterruptedException {
    PAIR.source.execute(
        """
        CREATE TABLE raw.words (w VARCHAR(9) CHARACTER SET latin1 PRIMARY KEY);
        INSERT INTO raw.words SELECT CONCAT(ELT(1 + n % 4, 'a', 'B', 'é', '_'), n) FROM raw.numbers WHERE n < 100
        """);
    Cleaner cleaner = PAIR.copy("words", "");
    PAIR.target.execute(
        "INSERT INTO clean.words VALUES ('A4'), ('a4 '), ('e2'), ('中'); UPDATE clean.words SET w = 'b1' WHERE w = 'B1'");
    assertThat(PAIR.differences(cleaner))
        .containsExactlyInAnyOrder(
            "EXTRA w='A4'",
            "EXTRA w='a4 '",
            "EXTRA w='e2'",
            "EXTRA w='中'",
            "EXTRA w='b1'",
            "MISSING w='B1'");

    PAIR.source.execute("DELETE FROM raw.words");
    assertThat(PAIR.differences(cleaner)).hasSize(104).doesNotHaveDuplicates();
  }

  @Test
  void checksumsCoverTheRulesAndTellValuesThatOnlyMovedBetweenColumns() {
    PAIR.source.execute(
        "CREATE TABLE raw.moved (id INT PRIMARY KEY, a TEXT, b VARCHAR(9), c VARCHAR(9), p DECIMAL(5,2)); INSERT INTO raw.moved VALUES (1, ' x', 'x|;v', 'y', 1.5), (2, '', '', '', 0)");
    Plan plan =
        PAIR.copy("moved", "keep: p > 1, set: {a: TRIM(a), p: p * 2}, deletes: mark").plan();
    assertThat(sumsAgree(plan)).isTrue();
    PAIR.target.execute("UPDATE clean.moved SET b = 'x', c = '|;vy'");
    assertThat(sumsAgree(plan)).isFalse();
  }

  private static String mending(String reject) {
    return "set: {v: '" + reject.replaceFirst(".* under set: ", "").replace("'", "''") + "'}";
  }

  private static boolean sumsAgree(Plan plan) {
    Checksums sums =
        Checksums.of(plan, PAIR.servers.source(), PAIR.servers.store().session(), plan.target())
            .orElseThrow();
    return sums.canSum() && sums.next(null, null, 10_000).agree();
  }

  private static Stream<String> lines(String text) {
    return Splitter.on('\n').omitEmptyStrings().splitToStream(text);
  }

  private static final class Case {
    final String table = "t" + TABLES.incrementAndGet();
    private final List<String> parts;

    Case(String line) {
      parts = Splitter.on(" | ").splitToList(line);
    }

    /** Copies ten rows of each value, and checks them with PostgreSQL's own SELECT. */
    Cleaner copy(String nullability, String key) {
      StringBuilder script =
          new StringBuilder(
              "SET sql_mode = ''; CREATE TABLE raw.%s (id INT, v %s %s, PRIMARY KEY (%s));"
                  .formatted(table, parts.get(0), nullability, key));
      List<String> printed = new ArrayList<>();
      for (String value : parts.subList(2, parts.size())) {
        List<String> sides = Splitter.onPattern(" => ?").splitToList(value);
        script.append(
            "INSERT INTO raw.%s SELECT %d + d, %s FROM raw.digits;"
                .formatted(table, 100 * printed.size(), sides.get(0)));
        printed.add(sides.size() > 1 ? sides.get(1) : value.replaceAll("^'|'$", ""));
      }
      PAIR.source.execute(script.toString());
      Cleaner cleaner = PAIR.copy(table, "");
      assertThat(PAIR.columns(table)).containsExactly("id integer", "v " + parts.get(1));
      assertThat(
              PAIR.rows(
                  "SELECT v FROM clean."
                      + table
                      + " WHERE id % 100 = 0 AND v IS NOT NULL ORDER BY id"))
          .isEqualTo(printed);
      return cleaner;
    }
  }
}
