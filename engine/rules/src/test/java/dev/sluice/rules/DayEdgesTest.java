package dev.sluice.rules;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.rules.compile.RuleCompiler;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which rows a new day can change. {@code -Dsluice.seed} chooses the random rules. */
class DayEdgesTest {
  private static final long SEED = Long.getLong("sluice.seed", 1);
  private static final LocalDate TODAY = LocalDate.of(2024, 3, 1);
  private static final int HOURS_AHEAD = 8;
  private static final DateTimeFormatter PRINTED =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss");
  private static final List<Column> COLUMNS =
      List.of(
          new Column("d", ColumnType.of(SqlType.DATE), true),
          new Column("dt", ColumnType.temporal(SqlType.DATETIME, 0), true),
          new Column("ts", ColumnType.temporal(SqlType.TIMESTAMP, 0), true),
          new Column("n", ColumnType.of(SqlType.INT), true));

  /** Rules, Conditions, date columns, bounds, operators and integers. */
  private static final Map<String, List<String>> TEMPLATES =
      Map.of(
          "R",
          DirtyTable.list(
              "#C|#C|#C AND #C|#C OR NOT #C|IF(#C, n, #C)|(#C + #C) #o 1|CASE WHEN #C THEN d END"),
          "C",
          DirtyTable.list(
              """
              (#c #o #b)|(#b #o #c)|(#c BETWEEN #b AND #b)|(#c NOT BETWEEN #b AND #c)|(#b BETWEEN #c AND #c)\
              |(DATEDIFF(#b, #c) #o #i)|(#i #o DATEDIFF(#c, #b))|(DATEDIFF(#c, #b) BETWEEN #i AND #i)|(n #o #i)\
              |(DATEDIFF(#b, #c) BETWEEN #i AND n)|(#c + INTERVAL 3 DAY #o #b)|(CURDATE() BETWEEN #c AND #b)"""),
          "c",
          DirtyTable.list("d|dt|ts|DATE(dt)|DATE(ts)"),
          "b",
          DirtyTable.list(
              """
              CURDATE()|CURRENT_DATE - INTERVAL #i DAY|CURDATE() + INTERVAL #i HOUR|CURDATE() - INTERVAL 1 MONTH\
              |LAST_DAY(CURDATE())|DATE_FORMAT(CURDATE(), '%Y-%m-01')|SUBDATE(CURDATE(), WEEKDAY(CURDATE()))\
              |IF(DAY(CURDATE()) % 2, CURDATE(), DATE '2024-02-20')|DATE '2024-03-01'"""),
          "o",
          DirtyTable.list("<|<=|>|>=|=|<>"),
          "i",
          DirtyTable.list("0|1|-1|7|-5|30"));

  private static final Pattern PLACEHOLDER = Pattern.compile("#(\\w)");

  private final Random random = new Random(SEED);

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '§',
      textBlock =
          """
          d > '2024-01-01' AND n > 1                       ~ §§
          dt >= CURDATE() - INTERVAL 90 DAY                ~ dt 2023-12-02
          CURRENT_DATE != DATE(ts)                         ~ ts 2024-03-01
          dt < CURDATE() - INTERVAL 1 SECOND               ~ dt 2024-02-29
          d >= DATE_FORMAT(CURDATE(), '%Y-01-01')          ~ d 2024-01-01
          d >= CURDATE() + 0                               ~ d 2024-03-01
          d BETWEEN CURDATE() AND LAST_DAY(CURDATE())      ~ d 2024-03-01, d 2024-03-31
          d NOT BETWEEN '2020-01-01' AND CURDATE()         ~ d 2024-03-01
          CURDATE() BETWEEN dt AND d                       ~ dt 2024-03-01, d 2024-03-01
          DATEDIFF(CURDATE(), ts) <= 90                    ~ ts 2023-12-02
          7 > DATEDIFF(d, CURDATE())                       ~ d 2024-03-08
          DATEDIFF(CURDATE(), d) BETWEEN -1 AND 1          ~ d 2024-03-02, d 2024-02-29
          IF(ts < CURDATE(), n, d = CURDATE()) > 0         ~ ts 2024-03-01, d 2024-03-01
          """)
  void givesAnEdgeForEachBoundThatFollowsToday(String text, String expected) {
    List<DayEdge> edges = on(TODAY, "MariaDB").dayEdges(text, COLUMNS).orElseThrow();

    assertThat(
            edges.stream()
                .map(edge -> COLUMNS.get(edge.column()).name() + " " + edge.day())
                .collect(joining(", ")))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CURDATE()",
        "TIMESTAMPDIFF(YEAR, d, CURDATE()) >= 18",
        "DATEDIFF(CURDATE(), d)",
        "DATEDIFF(CURDATE(), d) < n",
        "DATEDIFF(CURDATE(), d) < 1.5",
        "DATEDIFF(CURDATE(), d) < DAY(CURDATE())",
        "DATEDIFF(CURDATE(), d) < 9223372036854775807",
        "DATEDIFF(CURDATE(), d) BETWEEN 0 AND n",
        "d < CURDATE() AND n < DAY(CURDATE())",
        "d < CURDATE() - INTERVAL n DAY",
        "d + INTERVAL 1 DAY < CURDATE()",
        "DATE(n) < CURDATE()",
        "d IN (CURDATE(), dt)",
        "CURDATE() BETWEEN d AND '2030-01-01'",
        "d < CURDATE() + INTERVAL 9000 YEAR",
        "d < IF(DAY(CURDATE()) = 1, NULL, CURDATE())",
        "d < DATE_FORMAT(CURDATE(), '%Y-%m-00')",
        "d < CURDATE() - 1"
      })
  void givesNothingWhereAnyRowMayChange(String text) {
    assertThat(on(TODAY, "MariaDB").dayEdges(text, COLUMNS)).isEmpty();
  }

  @Test
  void onlyRowsBetweenTheEdgesOfTwoDaysChange() {
    int changed = 0;
    int outside = 0;
    for (int i = 0; i < 1500; i++) {
      String text = fill("R");
      String flavour = random.nextBoolean() ? "MariaDB" : "MySQL";
      LocalDate first = TODAY.plusDays(random.nextInt(-5, 5));
      LocalDate second = first.plusDays(random.nextBoolean() ? 1 : random.nextInt(-9, 10));
      RuleCompiler before = on(first, flavour);
      RuleCompiler after = on(second, flavour);
      Optional<List<DayEdge>> from = before.dayEdges(text, COLUMNS);
      Optional<List<DayEdge>> to = after.dayEdges(text, COLUMNS);
      assertThat(to.map(DayEdgesTest::columns)).as(text).isEqualTo(from.map(DayEdgesTest::columns));
      if (from.isEmpty()) {
        continue;
      }
      Expression old = before.compile(text, COLUMNS);
      Expression now = after.compile(text, COLUMNS);
      for (int j = 0; j < 100; j++) {
        List<LocalDateTime> local = List.of(anyTime(), anyTime(), anyTime());
        Object[] row = row(local);
        if (isPassed(local, from.get(), to.orElseThrow())) {
          changed += String.valueOf(old.evaluate(row)).equals("" + now.evaluate(row)) ? 0 : 1;
        } else {
          assertThat(now.evaluate(row))
              .as("%s from %s to %s on %s", text, first, second, local)
              .isEqualTo(old.evaluate(row));
          outside++;
        }
      }
    }
    assertThat(changed).isGreaterThan(1000);
    assertThat(outside).isGreaterThan(40_000);
  }

  private static List<Integer> columns(List<DayEdge> edges) {
    return edges.stream().map(DayEdge::column).toList();
  }

  private static boolean isPassed(List<LocalDateTime> row, List<DayEdge> from, List<DayEdge> to) {
    return IntStream.range(0, from.size())
        .anyMatch(
            i -> {
              long day = row.get(from.get(i).column()).toLocalDate().toEpochDay();
              long a = from.get(i).day().toEpochDay();
              long b = to.get(i).day().toEpochDay();
              return day >= Math.min(a, b) && day <= Math.max(a, b);
            });
  }

  private LocalDateTime anyTime() {
    int second = List.of(0, 86_399, random.nextInt(86_400)).get(random.nextInt(3));
    return TODAY.plusDays(random.nextInt(-40, 41)).atTime(LocalTime.ofSecondOfDay(second));
  }

  /** A row holds a TIMESTAMP in UTC. */
  private Object[] row(List<LocalDateTime> local) {
    return new Object[] {
      local.get(0).toLocalDate().toString(),
      PRINTED.format(local.get(1)),
      PRINTED.format(local.get(2).minusHours(HOURS_AHEAD)),
      random.nextLong(-3, 10)
    };
  }

  private String fill(String sort) {
    List<String> templates = TEMPLATES.get(sort);
    return PLACEHOLDER
        .matcher(templates.get(random.nextInt(templates.size())))
        .replaceAll(hole -> fill(hole.group(1)));
  }

  private static RuleCompiler on(LocalDate today, String flavour) {
    Map<String, String> answers =
        Map.of(
            "CURDATE", today.toString(),
            "VERSION", flavour,
            "@@sql_mode", "",
            "@@collation_connection", "utf8mb4_bin",
            "@@time_zone", "+08:00",
            "FROM_UNIXTIME", String.valueOf(HOURS_AHEAD * 3600),
            "@@lc_time_names", "en_US");
    return RuleCompiler.asking(
        sql -> List.of(answers.keySet().stream().filter(sql::contains).map(answers::get).toList()));
  }
}
