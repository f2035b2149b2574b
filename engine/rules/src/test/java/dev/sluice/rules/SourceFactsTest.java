package dev.sluice.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.value.Values;
import dev.sluice.database.Session;
import dev.sluice.rules.compile.RuleCompiler;
import dev.sluice.sandbox.PrivateDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is learnt from a real server: how little, how compactly, and how exactly. */
class SourceFactsTest {
  private static PrivateDatabase database;
  private static Session session;
  private static RuleCompiler learnt;

  @BeforeAll
  static void start(@TempDir Path home) {
    database = PrivateDatabase.start(home);
    session = Session.openAsConfigured(DifferentialTest.root(database));
    learnt = RuleCompiler.asking(session::query);
  }

  @AfterAll
  static void stop() {
    session.close();
    database.close();
  }

  @Test
  void aRuleOnIntegersAsksOneQuestionForAnyNumberOfTables() {
    List<String> asked = new ArrayList<>();
    RuleCompiler first =
        RuleCompiler.asking(
            sql -> {
              asked.add(sql);
              return session.query(sql);
            });
    List<Column> columns = List.of(new Column("age", ColumnType.of(SqlType.INT), true));

    first.compile("age >= 10", columns);
    RuleCompiler second = first.fresh();
    assertThat(second.facts()).isEmpty();
    second.compile("age + 1 < 100", columns);

    assertThat(asked).containsExactly("SELECT @@sql_mode");
    assertThat(second.facts()).containsOnlyKeys("sql_mode");
  }

  @Test
  void aWorkerCompilesFromTheFactsAlone() {
    List<Column> columns = List.of(text("status", "utf8mb4_general_ci"));
    RuleCompiler bridge = learnt.fresh();
    bridge.compile("status = 'active'", columns);
    RuleCompiler worker = RuleCompiler.knowing(bridge.facts());

    assertThat(worker.compile("status = 'active'", columns).test(new Object[] {"ÁCTIVE "}))
        .isTrue();
    assertThat(worker.facts()).isEqualTo(bridge.facts());
    assertThatThrownBy(() -> worker.compile("LOWER(status)", columns))
        .hasMessageContaining("The plan does not hold");
  }

  static Stream<String> collations() {

    return Stream.concat(
        Stream.of(
            "utf8mb4_general_ci",
            "utf8mb4_unicode_ci",
            "utf8mb3_unicode_ci",
            "utf16_general_ci",
            "gbk_chinese_ci",
            "gbk_bin",
            "big5_chinese_ci",
            "cp932_japanese_ci",
            "cp1251_general_ci"),
        session.isMariaDb()
            ? Stream.of("utf8mb4_uca1400_ai_ci")
            : Stream.of("utf8mb4_0900_ai_ci", "utf8mb4_0900_as_cs"));
  }

  /** Sorting puts equal and nearly equal texts side by side, where a wrong weight shows. */
  @ParameterizedTest
  @MethodSource("collations")
  void textsFromAllOfUnicodeCompareAsOnTheServer(String collation) {
    List<Column> columns = List.of(text("a", collation), text("b", collation));
    List<String> rules = List.of("STRCMP(a, b)", "a LIKE b", "HEX(UPPER(a))", "HEX(LOWER(a))");
    RuleCompiler compiler = learnt.fresh();
    List<Expression> compiled =
        rules.stream().map(rule -> compiler.compile(rule, columns)).toList();
    fillWithRandomTexts(columns.get(0).type());

    List<List<String>> pairs =
        session.query(
            "SELECT HEX(a), HEX(b), %s FROM (SELECT a, LAG(a) OVER (ORDER BY a) b FROM sweep.t) pairs WHERE b IS NOT NULL"
                .formatted(String.join(", ", rules)));
    List<String> wrong = new ArrayList<>();
    int failures = 0;
    for (List<String> pair : pairs) {
      Object[] row =
          pair.stream()
              .limit(2)
              .map(hex -> Values.text(HexFormat.of().parseHex(hex), columns.get(0).type()))
              .toArray();
      for (int i = 0; i < rules.size(); i++) {
        try {
          if (!String.valueOf(compiled.get(i).evaluate(row)).equals(pair.get(2 + i))) {
            wrong.add(rules.get(i) + " " + pair);
          }
        } catch (RuleFailure failure) {
          failures++;
        }
      }
    }

    assertThat(pairs).hasSizeGreaterThan(5000);
    assertThat(wrong).isEmpty();
    assertThat(failures).isLessThan(pairs.size() / 100);
    assertThat(compiler.facts().values().stream().mapToInt(String::length).sum())
        .isLessThan(300_000);
  }

  private static void fillWithRandomTexts(ColumnType type) {
    Random random = new Random(1);
    int[] ends = {0x80, 0x250, 0x1000, 0x1000, 0x3400, 0x10000, 0x20000, 0x110000};
    StringJoiner rows = new StringJoiner(", ");
    for (int i = 0; i < 10_000; i++) {
      int first = random.nextInt(ends[random.nextInt(ends.length)]);
      int second = random.nextBoolean() ? ' ' : (first & ~0x7F) + random.nextInt(0x80);
      if (first < 0xD800 || first > 0xDFFF) {
        rows.add(
            "(CONVERT(_utf32 0x%08X%s USING %s))"
                .formatted(first, second == ' ' ? "" : "%08X".formatted(second), type.charset()));
      }
    }
    database.execute(
        "DROP DATABASE IF EXISTS sweep; CREATE DATABASE sweep; SET sql_mode = '';"
            + " CREATE TABLE sweep.t (a %s); INSERT INTO sweep.t VALUES %s".formatted(type, rows));
  }

  /** Island changes its clocks by half an hour, once at an odd second. */
  @ParameterizedTest
  @ValueSource(strings = {"Island", "SYSTEM", "-03:30"})
  void timestampsAreSeenInTheServersZone(String zone) {
    database.execute(
        """
        REPLACE INTO mysql.time_zone VALUES (9001, 'N');
        REPLACE INTO mysql.time_zone_name VALUES ('Island', 9001);
        REPLACE INTO mysql.time_zone_transition_type VALUES (9001, 0, 37800, 0, 'W'), (9001, 1, 39600, 1, 'S');
        REPLACE INTO mysql.time_zone_transition VALUES (9001, 1696087807, 1), (9001, 1712415600, 0)""");
    List<Column> columns =
        List.of(new Column("ts", ColumnType.temporal(SqlType.TIMESTAMP, 0), true));
    try (Session zoned = Session.openAsConfigured(DifferentialTest.root(database))) {
      zoned.execute("SET time_zone = '" + zone + "'");
      Expression local = RuleCompiler.asking(zoned::query).compile("CAST(ts AS DATETIME)", columns);

      for (long second :
          new long[] {1, 1696087806, 1696087807, 1712415599, 1712415600, Integer.MAX_VALUE}) {
        List<String> times =
            zoned
                .query(
                    "SELECT CONCAT(TIMESTAMP '1970-01-01 00:00:00' + INTERVAL %1$d SECOND), CONCAT(FROM_UNIXTIME(%1$d))"
                        .formatted(second))
                .get(0);
        assertThat(local.evaluate(new Object[] {times.get(0)})).isEqualTo(times.get(1));
      }
    }
  }

  private static Column text(String name, String collation) {
    return new Column(name, ColumnType.text(10, collation), true);
  }
}
