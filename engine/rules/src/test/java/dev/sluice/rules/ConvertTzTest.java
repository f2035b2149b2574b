package dev.sluice.rules;

import static java.time.ZoneOffset.UTC;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.database.Session;
import dev.sluice.rules.compile.RuleCompiler;
import dev.sluice.sandbox.PrivateDatabase;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * CONVERT_TZ against a real server, around each change of the clocks and each end of its range.
 * SYSTEM is the zone that the environment's {@code TZ} names.
 */
class ConvertTzTest {
  /** Their clocks change by an hour, half an hour, a whole day, and an odd number of seconds. */
  private static final List<String> ZONES =
      List.of("America/New_York", "Australia/Lord_Howe", "Pacific/Apia", "Africa/Monrovia");

  private static final List<Column> COLUMNS =
      List.of(
          new Column("t", ColumnType.temporal(SqlType.DATETIME, 3), true),
          new Column("zone", ColumnType.text(20, "utf8mb4_bin"), true));

  private static PrivateDatabase database;
  private static Session session;
  private static RuleCompiler learnt;

  @BeforeAll
  static void start(@TempDir Path home) {
    database = PrivateDatabase.start(home);
    session = Session.openAsConfigured(DifferentialTest.root(database));
    learnt = RuleCompiler.asking(session::query);
    SortedSet<Long> seconds = new TreeSet<>(List.of(-86_400L * 365, 253_402_300_799L));
    for (int i = 0; i < ZONES.size(); i++) {
      load(i + 1, ZONES.get(i));
    }
    Stream.concat(ZONES.stream().map(ZoneId::of), Stream.of(ZoneId.systemDefault()))
        .flatMap(zone -> changes(zone.getRules()).stream())
        .flatMap(
            change ->
                Stream.of(
                    change.toEpochSecond(),
                    change.getDateTimeBefore().toEpochSecond(UTC),
                    change.getDateTimeAfter().toEpochSecond(UTC)))
        .forEach(second -> seconds.addAll(List.of(second - 1, second, second + 601)));
    for (long quarter = -60; quarter <= 60; quarter++) {
      for (long end : new long[] {0, Integer.MAX_VALUE}) {
        seconds.addAll(List.of(end + quarter * 900, end + quarter * 900 + 1));
      }
    }
    database.execute(
        seconds.stream()
            .map(second -> "('" + LocalDateTime.ofEpochSecond(second, 250_000_000, UTC) + "')")
            .collect(
                joining(
                    ", ",
                    "CREATE DATABASE z; CREATE TABLE z.t (t DATETIME(3)); INSERT INTO z.t VALUES ",
                    "")));
  }

  @AfterAll
  static void stop() {
    session.close();
    database.close();
  }

  @ParameterizedTest
  @CsvSource({
    "+00:00, America/New_York",
    "America/New_York, +00:00",
    "america/new_york, Australia/Lord_Howe",
    "Australia/Lord_Howe, Pacific/Apia",
    "Pacific/Apia, Africa/Monrovia",
    "Africa/Monrovia, -3:30",
    "+13:00, -12:59",
    "SYSTEM, +00:00",
    "+00:00, system"
  })
  void convertsAsTheServerDoes(String from, String to) {
    String text = "CONVERT_TZ(t, '%s', '%s')".formatted(from, to);
    RuleCompiler bridge = learnt.fresh();
    bridge.compile(text, COLUMNS);
    Expression rule = RuleCompiler.knowing(bridge.facts()).compile(text, COLUMNS);
    List<List<String>> rows = session.query("SELECT CONCAT(t), CONCAT(" + text + ") FROM z.t");

    assertThat(rows)
        .hasSizeGreaterThan(2000)
        .filteredOn(row -> !row.get(1).equals(rule.evaluate(new Object[] {row.get(0)})))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '§',
      textBlock =
          """
          CONVERT_TZ(t, '+00:00', 'Europe/Paris')       ~ load the source's time zone tables
          CONVERT_TZ(t, '+25:00', '+00:00')             ~ Write an offset from
          CONVERT_TZ(t, 'it''s', '+00:00')              ~ is not a time zone
          CONVERT_TZ(t, zone, '+00:00')                 ~ must be constant text
          CONVERT_TZ(t, '+00:00', NULL)                 ~ must be constant text
          CONVERT_TZ(TRIM(t), '+00:00', '+01:00')       ~ CAST(x AS DATETIME)
          CONVERT_TZ(TIME(t), '+00:00', '+01:00')       ~ A TIME alone would take today's date
          """)
  void refusesWithTheReasonAndARemedy(String text, String expected) {
    InvalidRule refusal =
        catchThrowableOfType(InvalidRule.class, () -> learnt.fresh().compile(text, COLUMNS));

    assertThat(refusal.getMessage() + " " + refusal.remedy()).contains(expected);
  }

  @Test
  void takesARefusedZoneOnceTheServerHasIt() {
    String text = "CONVERT_TZ(t, '+00:00', 'Asia/Tokyo')";
    assertThatThrownBy(() -> learnt.fresh().compile(text, COLUMNS))
        .hasMessageContaining("would give NULL for every row");

    load(100, "Asia/Tokyo");
    assertThat(learnt.fresh().compile(text, COLUMNS).evaluate(new Object[] {"2024-01-31 20:00:00"}))
        .isEqualTo("2024-02-01 05:00:00.000");
  }

  @Test
  void refusesAZoneWhoseClocksChangeByOneSecond() {
    database.execute(
        """
        INSERT INTO mysql.time_zone VALUES (200, 'N');
        INSERT INTO mysql.time_zone_name VALUES ('Leaping', 200);
        INSERT INTO mysql.time_zone_transition_type VALUES (200, 0, 0, 0, ''), (200, 1, -1, 0, '');
        INSERT INTO mysql.time_zone_transition VALUES (200, 78796800, 1)""");

    assertThatThrownBy(() -> learnt.fresh().compile("CONVERT_TZ(t, 'Leaping', '+00:00')", COLUMNS))
        .hasMessageContaining("counts leap seconds");
  }

  /** Puts one of Java's zones into the server's tables. */
  private static void load(int id, String name) {
    ZoneRules rules = ZoneId.of(name).getRules();
    String type = "INSERT INTO mysql.time_zone_transition_type VALUES (%s, %s, %s, 0, '')";
    List<String> script = new ArrayList<>();
    script.add("INSERT INTO mysql.time_zone VALUES (%s, 'N')".formatted(id));
    script.add("INSERT INTO mysql.time_zone_name VALUES ('%s', %s)".formatted(name, id));
    List<Integer> offsets =
        new ArrayList<>(List.of(rules.getOffset(Instant.EPOCH).getTotalSeconds()));
    for (ZoneOffsetTransition change : changes(rules)) {
      int offset = change.getOffsetAfter().getTotalSeconds();
      if (!offsets.contains(offset)) {
        offsets.add(offset);
      }
      script.add(
          "INSERT INTO mysql.time_zone_transition VALUES (%s, %s, %s)"
              .formatted(id, change.toEpochSecond(), offsets.indexOf(offset)));
    }
    offsets.forEach(offset -> script.add(type.formatted(id, offsets.indexOf(offset), offset)));
    database.execute(String.join(";", script));
  }

  private static List<ZoneOffsetTransition> changes(ZoneRules rules) {
    return Stream.iterate(
            rules.nextTransition(Instant.EPOCH),
            change -> change != null && change.toEpochSecond() < Integer.MAX_VALUE,
            change -> rules.nextTransition(change.getInstant()))
        .toList();
  }
}
