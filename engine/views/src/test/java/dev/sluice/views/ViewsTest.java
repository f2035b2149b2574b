package dev.sluice.views;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Streams;
import dev.sluice.core.pipeline.Account;
import dev.sluice.views.program.Field;
import dev.sluice.views.run.ViewComparison;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ViewsTest {
  private static final String TABLES =
      """
      CREATE TABLE a (id INT PRIMARY KEY, g INT, s VARCHAR(9), f DOUBLE, d DECIMAL(8,2), e ENUM('z', 'a'), day DATE, password TEXT);
      CREATE TABLE b (id INT PRIMARY KEY, a INT, s VARCHAR(9), body TEXT);
      INSERT INTO a VALUES (1, 1, 'x', 0.5, 1, 'z', '2020-01-31', ''), (2, 1, 'y', 1.5, 2, 'a', '2021-02-01', ''), (3, NULL, NULL, NULL, NULL, NULL, NULL, '');
      INSERT INTO b VALUES (1, 1, 'p', REPEAT('long', 5000)), (2, 1, 'q', REPEAT('text', 5000)), (3, 2, 'r"', NULL);
      """;
  private static final String MANY =
      "INSERT INTO a (id, g, s, d) WITH RECURSIVE t (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM t WHERE n < 99)"
          + " SELECT 10 + x.n * 100 + y.n, NULLIF(y.n % 2, 0), ELT(1 + y.n % 2, 'x', 'y'), NULLIF(x.n % 7, 0) * y.n FROM t x, t y;"
          + " INSERT INTO b (id, a) SELECT id, id FROM a WHERE id >= 10";

  private static Bench bench;

  @BeforeAll
  static void start() throws IOException {
    bench = Bench.on(Account.Kind.MYSQL);
  }

  @AfterAll
  static void stop() {
    bench.close();
  }

  @BeforeEach
  void reset() {
    bench.reset(TABLES);
  }

  @Test
  void whatCannotBeKeptRightIsRefusedWithAnotherWayToWriteIt() {
    String cases =
        """
        DELETE FROM d.a => one SELECT that only reads
        SELECT id FROM d.a; DROP TABLE d.a => one SELECT that only reads
        SELECT id FROM d.a INTO OUTFILE 'x' => one SELECT that only reads
        SELECT id FROM d.a FOR UPDATE => one SELECT that only reads
        SELECT id /*! , password */ FROM d.a => put no SQL in one
        SELECT id, @x FROM d.a => reads a variable
        SELECT id, d.f(id) AS x FROM d.a => stored function
        SELECT id, RAND() AS x FROM d.a => same result
        SELECT id, `load_file`('x') AS x FROM d.a => same result
        SELECT id FROM d.a WHERE day > CURRENT_DATE => Use CURDATE() in a keep
        SELECT id FROM d.a WHERE password = '' => omits or masks
        SELECT id FROM a => database.table
        SELECT a.nmae FROM d.a => no column a.nmae
        SELECT nothing FROM d.a => Unknown column
        SELECT s FROM d.a JOIN d.b ON b.a = a.id => Write a.s or b.s
        SELECT * FROM d.a JOIN d.b ON b.a = a.id => two columns named id
        SELECT a.id FROM d.a, d.b => No equality of two columns
        SELECT a.id FROM d.a JOIN d.b ON b.a > a.id => No equality of two columns
        SELECT a.id FROM d.a JOIN d.b ON b.a = a.id OR b.id = a.id => outside any OR
        SELECT a.id FROM d.a JOIN d.b ON b.s = a.id => is text and
        SELECT a.id FROM d.a RIGHT JOIN d.b ON b.a = a.id => LEFT JOIN
        SELECT id, (SELECT COUNT(*) FROM d.b) AS n FROM d.a => No equality of two columns
        SELECT id FROM d.a WHERE id NOT IN (SELECT a FROM d.b) => use NOT EXISTS
        SELECT id, (SELECT MAX(a.g) FROM d.b WHERE b.a = a.id) AS n FROM d.a => outer SELECT's columns alone
        SELECT id FROM d.a ORDER BY id LIMIT 3 => ROW_NUMBER
        SELECT id, ROW_NUMBER() OVER (ORDER BY g) AS n FROM d.a => WHERE n <= 3
        SELECT id FROM (SELECT id, ROW_NUMBER() OVER (ORDER BY g) AS n FROM d.a) r WHERE n <= 101 => first 100 rows
        SELECT id, SUM(d) OVER (ORDER BY id) AS n FROM d.a => only ROW_NUMBER
        SELECT g, s FROM d.a GROUP BY g => a.s can differ
        SELECT day FROM d.a GROUP BY YEAR(day) => a.day can differ
        SELECT SUM(f) AS x FROM d.a => CAST(x AS DECIMAL
        SELECT AVG(d * f) AS x FROM d.a => CAST(x AS DECIMAL
        SELECT STDDEV(d) AS x FROM d.a => Compute it from
        SELECT g, COUNT(*) AS n FROM d.a GROUP BY g WITH ROLLUP => UNION ALL
        WITH RECURSIVE t AS (SELECT id FROM d.a) SELECT id FROM t => once for each level
        SELECT id FROM d.a UNION ALL SELECT id, a FROM d.b => the same number
        SELECT id FROM d.a ORDER BY d FETCH FIRST 1 ROWS ONLY => ROW_NUMBER anywhere else
        SELECT id FROM d.a WHERE id IN (TABLE d.b) => one SELECT in parentheses
        SELECT DATE_FORMAT(day, '%d') AS x FROM d.a GROUP BY DATE_FORMAT(day, '%D') => a.day can differ
        SELECT (id FROM d.a => never closed
        SELECT id, FROM d.a => comma
        SELECT id FROM d.a WHERE => empty
        """;
    bench.assertRefused(cases);
  }

  @Test
  void aSelectAsPeopleWriteItMeansWhatItDoesToTheServer() {
    String selects =
        """
        select ID, `s` 'text', a.day + interval 1 day, extract(day from day) day, case when g is null then 'no' else s end kind from d.a;
        SELECT a.id, LEFT(a.s, 1) AS `first letter`, b.id b, DATE '2020-01-01' < a.day AS later FROM d.a LEFT OUTER JOIN d.b ON LEFT(b.s, 1) <> '' AND b.a = a.id ORDER BY 1
        SELECT id, g, a FROM d.a JOIN d.b USING (id) /* a comment */ WHERE g BETWEEN 1 AND 2 AND a > 0
        SELECT x.id, y.id AS other, '?' AS mark, "it's" AS quoted FROM d.a x, d.a y WHERE x.g = y.g AND x.id < y.id
        SELECT YEAR(day) y, CONCAT(YEAR(day), ':', COUNT(*)) AS label, MIN(e) AS least, MAX(day) AS latest, SUM(d / 3) AS third FROM d.a GROUP BY y HAVING label <> ''
        SELECT COUNT(*) AS n, SUM(d) AS total, AVG(id) AS mean, MAX(f) AS most FROM d.a WHERE id > 2
        SELECT a.id, a.s, a.e, LENGTH(GROUP_CONCAT(b.body)) AS size, GROUP_CONCAT(b.s, ':', b.id ORDER BY b.id DESC SEPARATOR '; ') AS list FROM d.a LEFT JOIN d.b ON b.a = a.id GROUP BY a.id
        SELECT DISTINCT COUNT(*) AS n FROM d.b GROUP BY a
        SELECT g, SUM(CASE WHEN a.id IN (SELECT id FROM d.b) THEN 1 ELSE 0 END) AS n FROM d.a GROUP BY g
        SELECT id FROM d.a WHERE id NOT IN (SELECT id FROM d.b WHERE a = 1)
        WITH t (x, y) AS (SELECT a, COUNT(*) FROM d.b GROUP BY a) SELECT id, y FROM d.a LEFT JOIN t ON x = id
        SELECT a, n FROM (SELECT a, COUNT(*) AS n, ROW_NUMBER() OVER (ORDER BY COUNT(*) DESC, a) AS place FROM d.b GROUP BY a) r WHERE place = 1
        """;
    bench.assertKept(
        selects,
        "DO 0",
        "INSERT INTO d.b VALUES (4, 2, 's', 't'), (5, 2, 's', 't')",
        "DELETE FROM d.b WHERE id > 2",
        "DELETE FROM d.a WHERE id > 1");
  }

  @Test
  void everyKindOfValueCanBeAKeyAGroupOrAColumn() {
    List<String> types =
        List.of(
            "BINARY(2)",
            "VARCHAR(4) CHARACTER SET latin1",
            "BIT(8)",
            "TIMESTAMP(3)",
            "FLOAT",
            "ENUM('z', 'é')",
            "DECIMAL(4,1)",
            "DATE",
            "BIGINT UNSIGNED",
            "TIME");
    List<List<String>> values =
        List.of(
            List.of("X'DEAD'", "X'00FF'"),
            List.of("'é'", "'ü'"),
            List.of("200", "129"),
            List.of("'2020-01-01 01:00:00.123'", "'2021-06-01'"),
            List.of("1.1", "1.1000001"),
            List.of("'z'", "'é'"),
            List.of("-1.5", "2"),
            List.of("'0000-00-00'", "'2020-02-30'"),
            List.of("18446744073709551615", "1"),
            List.of("'-01:00'", "'100:00'"));
    for (int i = 0; i < types.size(); i++) {
      bench.reset(
          "CREATE TABLE t (k %1$s NOT NULL, n INT, v %1$s NULL, PRIMARY KEY (k, n))"
              .formatted(types.get(i)));
      String insert =
          "INSERT INTO d.t VALUES (%1$s, N, %2$s), (%2$s, N, %2$s)"
              .formatted(values.get(i).get(0), values.get(i).get(1));
      bench.write("t", "TRUE", insert.replace("N,", "1,"));
      List<String> selects =
          List.of(
              "SELECT x.n, x.v, y.k FROM d.t x JOIN d.t y ON y.k = x.v",
              "SELECT k, COUNT(*) AS n, CONCAT(MAX(v)%s) AS most, COUNT(DISTINCT v) AS kinds FROM d.t GROUP BY k"
                  .formatted(types.get(i).startsWith("BIT") ? " + 0" : ""));
      List<Bench.Live> views =
          Streams.mapWithIndex(selects.stream(), (sql, n) -> bench.install("v" + n, sql, 2))
              .toList();
      for (String write :
          List.of("DO 0", insert.replace("N,", "2,"), "UPDATE d.t SET v = k WHERE n = 1")) {
        bench.write("t", "TRUE", write);
        bench.drain();
        String type = types.get(i);
        Streams.forEachPair(
            selects.stream(),
            views.stream(),
            (sql, view) -> {
              assertThat(bench.rows(Bench.shown(view)))
                  .as("%s of %s", sql, type)
                  .isEqualTo(bench.rows(sql));
              assertThat(bench.gaps(view)).as("%s of %s", sql, type).isEmpty();
            });
      }
    }
  }

  @Test
  void anAggregateWithoutAnOrderGetsOne() {
    Bench.Live view =
        bench.install(
            "v",
            "SELECT a, GROUP_CONCAT(s) AS list, JSON_ARRAYAGG(s) AS array_, JSON_EXTRACT(JSON_ARRAYAGG(JSON_OBJECT('id', id)), '$[0].id') AS first FROM d.b GROUP BY a",
            10);
    bench.write("b", "id = 9", "INSERT INTO d.b VALUES (9, 2, 'a', NULL)");
    bench.drain();
    assertThat(bench.rows("SELECT a, list, REPLACE(array_, ' ', ''), first FROM d.v"))
        .containsExactly("[1, p,q, [\"p\",\"q\"], 1]", "[2, a,r\", [\"a\",\"r\\\"\"], 3]");
    assertThat(bench.gaps(view)).isEmpty();
  }

  @Test
  void theKeyIsTheSelectsOwnWhereItShowsOne() {
    assertThat(
            bench
                .compile("v", "SELECT b.id, a.s FROM d.a JOIN d.b ON b.a = a.id")
                .target()
                .columns()
                .toString())
        .contains("PRIMARY KEY (`id`)")
        .doesNotContain("INVISIBLE");
    assertThat(bench.compile("v", "SELECT g, COUNT(*) AS n FROM d.a GROUP BY g").shape().shownKey())
        .extracting(Field::name)
        .containsExactly("g");
    assertThat(bench.compile("v", "SELECT s FROM d.a").target().columns())
        .contains("PRIMARY KEY (`_sluice_key0`)");
  }

  @Test
  void oneChangeReadsAFewRowsHoweverLargeItsGroup() {
    bench.reset(TABLES + MANY);
    List<Bench.Live> views =
        Streams.mapWithIndex(
                Stream.of(
                    "SELECT g, s, COUNT(*) AS n, AVG(d) AS mean, MIN(d) AS least, MAX(d) AS most, COUNT(DISTINCT d) AS kinds FROM d.a GROUP BY g, s",
                    "SELECT id FROM (SELECT id, ROW_NUMBER() OVER (PARTITION BY g ORDER BY d DESC) AS n FROM d.a) r WHERE n <= 2",
                    "SELECT b.id, a.d FROM d.a JOIN d.b ON b.a = a.id WHERE a.id IN (SELECT c.a FROM d.b c GROUP BY c.a HAVING COUNT(*) = 1)"),
                (sql, i) -> bench.install("v" + i, sql, 20_000))
            .toList();
    bench.drain();
    bench.write("a", "id IN (9708, 9709)", "UPDATE d.a SET d = NULL WHERE id IN (9708, 9709)");
    views.forEach(
        view ->
            assertThat(rowsRead(view)).as(view.build().program().proof()).isBetween(1L, 1_000L));
    views.forEach(view -> assertThat(bench.gaps(view)).isEmpty());
  }

  @Test
  void aChangeToAColumnThatTheViewDoesNotReadCostsNoneOfItsRows() {
    bench.reset(TABLES + MANY + "; UPDATE b SET a = 1");
    Bench.Live view =
        bench.install("v", "SELECT b.id, a.s FROM d.b JOIN d.a ON a.id = b.a", 20_000);
    bench.drain();
    bench.write("a", "id = 1", "UPDATE d.a SET d = 9 WHERE id = 1");
    assertThat(rowsRead(view)).isLessThan(100);
    bench.write("a", "id = 1", "UPDATE d.a SET s = 'X' WHERE id = 1");
    bench.drain();
    assertThat(bench.rows("SELECT DISTINCT CAST(s AS BINARY) FROM d.v")).containsExactly("[X]");
  }

  @Test
  void aRowOnWhichTheSelectFailsIsARejectUntilItIsMended() {
    Bench.Live view =
        bench.install("v", "SELECT id, (SELECT s FROM d.b WHERE b.a = a.id) AS s FROM d.a", 100);
    bench.drain();
    assertThat(bench.rows("SELECT id, s FROM d.v")).containsExactly("[2, r\"]", "[3, null]");
    assertThat(bench.rows("SELECT shown_key, reason FROM sluice.rejects"))
        .containsExactly("[id=1, The SELECT fails on it: a subquery gives several rows.]");

    bench.write("b", "id = 2", "DELETE FROM d.b WHERE id = 2");
    await()
        .pollInSameThread()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () -> {
              bench.drain();
              assertThat(bench.rows("SELECT 1 FROM sluice.rejects")).isEmpty();
            });
    assertThat(bench.gaps(view)).isEmpty();
  }

  @Test
  void theProofNamesEachWrongRowAndANewBuildReplacesTheTargetAtOnce() {
    Bench.Live first = bench.install("v", "SELECT id, s FROM d.a", 1);
    bench.drain();
    bench.session.execute("UPDATE d.v SET id = IF(id = 2, 7, id), s = UPPER(s)");
    assertThat(bench.gaps(first))
        .containsExactlyInAnyOrder(
            new ViewComparison.Gap("id=1", 1, 1),
            new ViewComparison.Gap("id=2", 1, 0),
            new ViewComparison.Gap("id=7", 0, 1));

    List<String> before = bench.rows("SELECT * FROM d.v");
    Bench.Live second = bench.install("v", "SELECT id, g FROM d.a", 1);
    second.writer().turn();
    second.writer().turn();
    assertThat(bench.rows("SELECT * FROM d.v")).isEqualTo(before);
    Bench.drain(second);
    assertThat(bench.rows("SELECT * FROM d.v")).isEqualTo(bench.rows("SELECT id, g FROM d.a"));
  }

  /** By the view's own session, until it has caught up. */
  private static long rowsRead(Bench.Live view) {
    LongSupplier read =
        () ->
            view.store().session().query("SHOW SESSION STATUS LIKE 'Handler_read%'").stream()
                .mapToLong(row -> Long.parseLong(row.get(1)))
                .sum();
    long before = read.getAsLong();
    Bench.drain(view);
    return read.getAsLong() - before;
  }
}
