package dev.sluice.binlog;

import static dev.sluice.binlog.RowImages.Kind.DELETE;
import static dev.sluice.binlog.RowImages.Kind.INSERT;
import static dev.sluice.binlog.RowImages.Kind.UPDATE;
import static dev.sluice.binlog.Source.T;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.binlog.dump.DumpFeed;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.TableSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The binlog gives each value as a SELECT does. The JVM and the server are in different zones. */
@ExtendWith(Source.Shared.class)
final class ValuesTest {
  private final Source source;

  ValuesTest(Source source) {
    this.source = source;
  }

  @Test
  void numbers() {
    assertSameAsSelect(new RandomTable().numbers());
  }

  @Test
  void datesAndTimes() {
    assertSameAsSelect(new RandomTable().temporals());
  }

  @Test
  void stringsInEachCharacterSet() {
    assertSameAsSelect(new RandomTable().strings());
  }

  @Test
  void json() {
    assertSameAsSelect(new RandomTable().json());
  }

  @Test
  void jsonInItsLargeFormat() {
    assertSameAsSelect(
        "CREATE TABLE raw.t (id INT PRIMARY KEY, j JSON)",
        """
        INSERT INTO raw.t VALUES (1, JSON_OBJECT('n', 70000, 'big',
          JSON_ARRAY(-70000, 3, NULL, REPEAT('x', 70000), 4000000000)))
        """);
  }

  @Test
  void typesThatOnlyMariaDbHas() {
    assumeTrue(source.isMariaDb());
    assertSameAsSelect(new RandomTable().mariaDbOnly());
  }

  @Test
  void oldTemporalFormats() {
    assumeTrue(source.isMariaDb());
    RandomTable table =
        new RandomTable()
            .with("TIME", RandomLiterals::time)
            .with("DATETIME", RandomLiterals::datetime)
            .with("TIMESTAMP NULL", RandomLiterals::timestamp);
    assertSameAsSelect(inOldTemporalFormat(table.create()), table.insert());
  }

  @Test
  void oldFractionalFormatsAreUnknown() {
    assumeTrue(source.isMariaDb());
    source.run(
        inOldTemporalFormat(
            "CREATE TABLE raw.t (a TIME(2), b DATETIME(5), c TIMESTAMP(3) NULL, n INT)"));
    assertThat(record("INSERT INTO raw.t VALUES (1, NOW(), NOW(), 7)").lines())
        .containsExactly("+[?, ?, ?, 7]");
  }

  @Test
  void generatedAndInvisibleColumns() {
    assertSameAsSelect(
        """
        CREATE TABLE raw.t (id INT PRIMARY KEY, a INT, v INT AS (a + 1) VIRTUAL,
          w TEXT AS (CONCAT('w', a)) VIRTUAL, s INT AS (a * 2) STORED, i INT DEFAULT 9 INVISIBLE)
        """,
        "INSERT INTO raw.t (id, a) VALUES (1, 5), (2, NULL), (3, 8)");
    source.run("INSERT INTO raw.t (id, a) VALUES (1, 5)");
    assertThat(record("UPDATE raw.t SET a = 6").lines())
        .containsExactly("-[1, 5, 6, w5, 10, 9]+[1, 6, 7, w6, 12, 9]");
  }

  @Test
  void hiddenColumnsOfIndexes() {
    String indexes =
        source.isMariaDb()
            ? "UNIQUE (body), UNIQUE (j)"
            : "INDEX ((LENGTH(body))), INDEX ((CAST(j AS UNSIGNED ARRAY))),"
                + " INDEX ((CAST(j->'$[*]' AS CHAR(9) ARRAY)))";
    assertSameAsSelect(
        "CREATE TABLE raw.t (id INT PRIMARY KEY, body TEXT, j JSON, " + indexes + ")",
        "INSERT INTO raw.t VALUES (1, 'a', '[]'), (2, 'bb', NULL)");
  }

  @Test
  void systemVersionedRowsComeWithoutTheirPeriod() {
    assumeTrue(source.isMariaDb());
    source.run("CREATE TABLE raw.t (id INT PRIMARY KEY, n INT) WITH SYSTEM VERSIONING");
    assertThat(record("INSERT INTO raw.t VALUES (1, 2)").lines()).containsExactly("+[1, 2]");
  }

  @Test
  void labelsThatTheCatalogGarblesAreUnknown() {
    source.run("CREATE TABLE raw.t (e ENUM('a', '😀'), s SET('a', '😀'))");
    assertThat(record("INSERT INTO raw.t VALUES (1, 1), (2, 3)").lines())
        .containsExactly("+[a, a]", "+[?, ?]");
  }

  @Test
  void jsonThatHoldsADateIsUnknown() {
    assumeFalse(source.isMariaDb());
    source.run("CREATE TABLE raw.t (j JSON, n INT)");
    assertThat(record("INSERT INTO raw.t VALUES (JSON_ARRAY(NOW()), 7)").lines())
        .containsExactly("+[?, 7]");
  }

  @Test
  void aPartialJsonUpdateIsUnknown() {
    assumeFalse(source.isMariaDb());
    source.run(
        """
        CREATE TABLE raw.t (a JSON, b JSON, n INT);
        INSERT INTO raw.t VALUES ('[1]', '["a long enough text", 1]', 7)
        """);
    Recording recording =
        record(
            """
            SET binlog_row_value_options = PARTIAL_JSON;
            UPDATE raw.t SET a = '[2]', b = JSON_SET(b, '$[1]', 2);
            UPDATE raw.t SET n = 8
            """);
    assertThat(recording.lines())
        .containsExactly(
            "-[[1], [\"a long enough text\", 1], 7]+[[2], ?, 7]",
            "-[[2], [\"a long enough text\", 2], 7]+[[2], [\"a long enough text\", 2], 8]");
  }

  @Test
  void columnsLeftOutOfAnImageAreUnknown() {
    source.run(
        """
        CREATE TABLE raw.t (id INT PRIMARY KEY, n INT, m INT, body TEXT);
        INSERT INTO raw.t VALUES (1, 2, 3, 'x')
        """);
    Recording recording =
        record(
            """
            SET binlog_row_image = NOBLOB; UPDATE raw.t SET n = 4;
            SET binlog_row_image = MINIMAL; UPDATE raw.t SET m = NULL; UPDATE raw.t SET id = 9;
            DELETE FROM raw.t
            """);
    assertThat(recording.lines())
        .containsExactly(
            "-[1, 2, 3, ?]+[1, 4, 3, ?]",
            "-[1, ?, ?, ?]+[1, ?, null, ?]",
            "-[1, ?, ?, ?]+[9, ?, ?, ?]",
            "-[9, ?, ?, ?]");
  }

  @Test
  void anInsertOfNoColumnsIsNotLost() {
    source.run("CREATE TABLE raw.t (id INT DEFAULT 1 PRIMARY KEY)");
    assertThat(record("SET binlog_row_image = MINIMAL; INSERT INTO raw.t VALUES ()").lines())
        .singleElement()
        .isIn("misfit", "+[1]");
  }

  @Test
  void onlyWantedColumnsComeInTheOrderAsked() {
    source.run("CREATE TABLE raw.t (a INT, b TEXT, c DECIMAL(20, 3), d INT)");
    RowImages images =
        record("INSERT INTO raw.t VALUES (1, 'b', 3, 4)")
            .only(BinlogEvent.Rows.class)
            .get(0)
            .images();
    List<Object> values = new ArrayList<>();
    images.read(source.schema(T), new int[] {3, 0, 3}, (b, a) -> values.addAll(Arrays.asList(a)));
    assertThat(values).containsExactly(4L, 1L, 4L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ADD x INT",
        "DROP n",
        "MODIFY n BIGINT",
        "MODIFY n INT AFTER name",
        "MODIFY name VARCHAR(11)",
        "MODIFY d DECIMAL(6, 3)",
        "MODIFY e ENUM('b')"
      })
  void rowsDoNotFitOtherColumns(String change) {
    source.run("CREATE TABLE raw.t (n INT, name VARCHAR(10), d DECIMAL(6, 2), e ENUM('a', 'b'))");
    Recording recording = record("INSERT INTO raw.t VALUES (1, 'x', 2, 'b')");
    source.run("ALTER TABLE raw.t " + change);
    assertThat(recording.lines()).containsExactly("misfit");
  }

  private static String inOldTemporalFormat(String create) {
    return "SET GLOBAL mysql56_temporal_format = 0; %s; SET GLOBAL mysql56_temporal_format = 1"
        .formatted(create);
  }

  private void assertSameAsSelect(RandomTable table) {
    assertSameAsSelect(table.create(), table.insert());
  }

  private void assertSameAsSelect(String create, String insert) {
    source.run(create);
    TableSchema schema = source.schema(T);
    Recording inserted = record(insert);
    List<Object[]> first = source.select(schema);
    Recording updated = record("SET sql_mode = ''; UPDATE raw.t SET id = id + 1000000 ORDER BY id");
    List<Object[]> second = source.select(schema);
    Recording deleted = record("DELETE FROM raw.t ORDER BY id");

    assertSame(schema, inserted.images(schema, INSERT, true), first);
    assertSame(schema, updated.images(schema, UPDATE, false), first);
    assertSame(schema, updated.images(schema, UPDATE, true), second);
    assertSame(schema, deleted.images(schema, DELETE, false), second);
  }

  private static void assertSame(TableSchema schema, List<Object[]> logged, List<Object[]> read) {
    assertThat(logged).isNotEmpty().hasSameSizeAs(read);
    List<String> differences = new ArrayList<>();
    for (int row = 0; row < read.size(); row++) {
      for (int column = 0; column < schema.columns().size(); column++) {
        Object[] pair = {logged.get(row)[column], read.get(row)[column]};
        if (!Objects.deepEquals(pair[0], pair[1])) {
          differences.add(schema.columns().get(column).type() + " " + Arrays.deepToString(pair));
        }
      }
    }
    assertThat(differences.stream().distinct().limit(12)).isEmpty();
  }

  private Recording record(String script) {
    ResumePoint from = source.now();
    source.run(script);
    try (BinlogFeed feed = DumpFeed.open(source.reader(), from, Set.of(T))) {
      return Recording.toEnd(source, feed);
    }
  }
}
