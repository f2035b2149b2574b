package dev.sluice.views;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import dev.sluice.core.pipeline.Account;
import dev.sluice.database.Session;
import dev.sluice.views.run.ViewComparison;
import java.io.IOException;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PostgresViewsTest {
  private static final String TABLES =
      """
      CREATE TABLE a (id INT PRIMARY KEY, g INT, s VARCHAR(9), f FLOAT8, d DECIMAL(8,2), "order" TEXT, day DATE, j JSONB, password TEXT);
      CREATE TABLE b (id INT PRIMARY KEY, a INT, s VARCHAR(9), body TEXT);
      INSERT INTO a VALUES (1, 1, 'x', 0.5, 1, 'z', '2020-01-31', '{"k": 1}', ''), (2, 1, 'y', 1.5, 2, 'a', '2021-02-01', '[]', ''), (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '');
      INSERT INTO b VALUES (1, 1, 'p', (SELECT string_agg(md5(n::text), '') FROM generate_series(1, 999) n)), (2, 1, 'q', 'z'), (3, 2, 'r"', NULL);
      """;

  private static Bench bench;

  @BeforeAll
  static void start() throws IOException {
    bench = Bench.on(Account.Kind.POSTGRESQL);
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
    bench.reset(TABLES + "CREATE FUNCTION public.mine(INT) RETURNS INT LANGUAGE SQL RETURN 1");
    bench.assertRefused(
        """
        WITH gone AS (DELETE FROM d.a RETURNING id) SELECT id FROM gone => Write a SELECT there
        SELECT id FROM d.a; DROP TABLE d.a => one SELECT that only reads
        SELECT id /* /* */ , password -- */ FROM d.a => Close the comment
        SELECT `id` FROM d.a => cannot be read
        SELECT id, random() AS x FROM d.a => from its arguments alone
        SELECT id, "pg_read_file"('x') AS x FROM d.a => from its arguments alone
        SELECT id, current_setting('port') AS x FROM d.a => from its arguments alone
        SELECT id, jsonb_array_elements(j) AS x FROM d.a => from its arguments alone
        SELECT corr(d, d) AS x FROM d.a => from its arguments alone
        SELECT id, mine(id) AS x FROM d.a => does not exist
        SELECT id, public.mine(id) AS x FROM d.a => stored function
        SELECT id, age(day) AS x FROM d.a => Use CURDATE() in a keep
        SELECT id FROM d.a WHERE day > 'today' => Use CURDATE() in a keep
        SELECT id, user AS x FROM d.a => no column user
        SELECT id, to_jsonb(t0) AS x FROM d.a => no column t0
        SELECT id FROM d.a WHERE password = '' => omits or masks
        SELECT DISTINCT ON (g) id FROM d.a => one-per
        SELECT id FROM d.a ORDER BY id OFFSET 1 => ROW_NUMBER anywhere else
        SELECT id, ARRAY(SELECT s FROM d.b WHERE b.a = a.id ORDER BY s) AS x FROM d.a => array_agg
        SELECT g, count(*) FROM d.a GROUP BY CUBE (g) => UNION ALL
        SELECT min(j) FROM d.a => does not exist
        SELECT sum(f) FROM d.a => CAST(x AS DECIMAL
        SELECT id AS ctid FROM d.a => another name
        SELECT id, ($é$ '$é$ || (SELECT 1) || $é$' $é$) AS x FROM d.a => cannot be read
        SELECT id FROM d.a WHERE day > $$today UTC$$ => Use CURDATE() in a keep
        SELECT count(s.*) FROM d.a s => Name its columns
        SELECT count(DISTINCT (g, s)) FROM d.a => Make one value
        SELECT avg(d / 3) FROM d.a => Give them a scale
        (SELECT id FROM d.a) UNION ALL (SELECT id FROM d.b) ORDER BY id FETCH FIRST 1 ROWS ONLY => ROW_NUMBER anywhere else
        """);
  }

  @Test
  void aSelectAsPeopleWriteItMeansWhatItDoesToTheServer() {
    bench.assertKept(
        """
        select ID, "order" "Text", a.day + interval '1 day' later, extract(day from day) AS day, s || '\\' || $$it's$$ || E'\\'' AS joined, d::text, f::double precision half from d.a;
        SELECT id, g IS DISTINCT FROM 1 AS other, ARRAY[id, g] AS pair, (ARRAY[id, g])[2] AS second, j ->> 'k' AS k, g ISNULL AS absent FROM d.a WHERE s ILIKE 'X%' OR j @> '[]' OR g IS NULL
        SELECT id, (day::timestamp(0) without time zone AT TIME ZONE 'Asia/Tokyo')::text AS moment, to_char(day, 'Mon YYYY') FROM d.a
        SELECT a.id, a.s, count(b.id), sum(b.id) / 2 AS half, avg(b.id), max(b.body), bool_or(b.s = 'q') AS has_q FROM d.a LEFT JOIN d.b ON b.a = a.id GROUP BY a.id
        SELECT a.id, COALESCE(json_agg(json_build_object('s', b.s) ORDER BY b.id) FILTER (WHERE b.id IS NOT NULL), '[]') AS list, array_agg(b.s ORDER BY b.s DESC NULLS LAST) AS names FROM d.a LEFT JOIN d.b ON b.a = a.id GROUP BY a.id
        SELECT body, count(*) FILTER (WHERE a = 1) AS n, string_agg(s, '; ' ORDER BY id) AS list FROM d.b GROUP BY 1 HAVING count(*) > 0
        SELECT a.id, b.id AS other FROM d.a JOIN d.b ON b.body = a."order"
        SELECT id, (SELECT s FROM d.b WHERE b.a = a.id ORDER BY (s, b.id) DESC LIMIT 1) AS last, (SELECT -b.id AS id FROM d.b WHERE b.a = a.d ORDER BY id * 2 LIMIT 1) AS first FROM d.a
        WITH t AS MATERIALIZED (SELECT id, s FROM d.b) SELECT 'b' AS kind, id / 2 AS id, array_agg(6 / (id - 2) ORDER BY id) FILTER (WHERE id <> 2) FROM t GROUP BY 1, id / 2 HAVING (id / 2) < 2
        SELECT d::int, count(*) FROM d.a GROUP BY d::int HAVING d::int > 1
        SELECT count(*), min(s COLLATE "C") AS least, sum(d) AS total FROM d.a WHERE id > 2
        SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY lower(s) ORDER BY a DESC NULLS LAST, id) AS n FROM d.b) r WHERE n = 1
        """,
        "SELECT 0",
        "INSERT INTO d.b VALUES (4, 2, 's', 'a'), (5, NULL, 'S', 'a')",
        "DELETE FROM d.b WHERE id IN (1, 4)",
        "DELETE FROM d.a WHERE id > 1");
  }

  @Test
  void aQuestionMarkIsAnOperatorAndAColumnIsNamedAsTheServerWould() {
    Bench.Live view = bench.install("v", "SELECT ID, upper(s), d::text FROM d.a WHERE j ? 'k'", 10);
    bench.drain();

    assertThat(bench.rows("SELECT id, upper, d FROM d.v")).containsExactly("[1, X, 1.00]");
    assertThat(bench.gaps(view)).isEmpty();
  }

  @Test
  void oneChangeReadsAFewRowsHoweverLargeItsGroup() {
    bench.reset(
        TABLES
            + "INSERT INTO a (id, g, s, d) SELECT n, NULLIF(n % 2, 0), 'x', NULLIF(n % 701, 0) FROM generate_series(10, 9999) n; INSERT INTO b (id, a, body) SELECT id, id, id FROM a WHERE id >= 10; UPDATE a SET \"order\" = id");
    List<Bench.Live> views =
        Streams.mapWithIndex(
                Stream.of(
                    "SELECT g, lower(s), count(*), avg(d), min(d), max(d), count(DISTINCT d) AS kinds FROM d.a GROUP BY 1, 2",
                    "SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY g ORDER BY d DESC NULLS LAST) AS n FROM d.a) r WHERE n <= 2",
                    "SELECT b.id, a.d FROM d.a JOIN d.b ON b.a = a.id WHERE a.id IN (SELECT c.a FROM d.b c GROUP BY c.a HAVING count(*) = 1)",
                    "SELECT a.id, b.s, (SELECT count(*) FROM d.b c WHERE c.body = a.\"order\") FROM d.a LEFT JOIN d.b ON b.id = a.d"),
                (sql, i) -> bench.install("v" + i, sql, 20_000))
            .toList();
    bench.drain();

    bench.write("a", "id IN (9708, 9709)", "UPDATE d.a SET d = NULL WHERE id IN (9708, 9709)");

    // The counters are the server's, and each session adds to them when it sees fit.
    Stream.concat(Stream.of(bench.session), views.stream().map(view -> view.store().session()))
        .forEach(session -> session.execute("SELECT pg_stat_force_next_flush()"));
    views.forEach(
        view ->
            assertThat(rowsRead(view)).as(view.build().program().proof()).isBetween(1L, 1_000L));
    views.forEach(view -> assertThat(bench.gaps(view)).isEmpty());
  }

  @Test
  void aRowOnWhichTheSelectFailsIsAReject() {
    bench.install("v", "SELECT id, 6 / (id - 2) AS n FROM d.a", 100);
    bench.drain();

    assertThat(bench.rows("SELECT id, n FROM d.v")).containsExactly("[1, -6]", "[3, 6]");
    assertThat(bench.rows("SELECT shown_key, reason FROM sluice.rejects"))
        .containsExactly("[id=2, The SELECT fails on it: error 22012.]");
  }

  @Test
  void aNewBuildKeepsTheTableThatUsersHaveBuiltOn() {
    Bench.Live first = bench.install("v", "SELECT id, s FROM d.a", 1);
    bench.drain();
    bench.session.execute(
        "CREATE INDEX own ON d.v (s); CREATE VIEW d.mine AS SELECT id FROM d.v; GRANT SELECT ON d.v TO PUBLIC; UPDATE d.v SET s = 'wrong' WHERE id = 1");
    assertThat(bench.gaps(first)).containsExactly(new ViewComparison.Gap("id=1", 1, 1));

    for (String select :
        List.of(
            "SELECT id, s FROM d.a",
            "SELECT a.id, b.body, a.s::text FROM d.a JOIN d.b ON b.a = a.id")) {
      Bench.Live next = bench.install("v", select, 1);
      Bench.drain(next);
      bench.write("a", "TRUE", "UPDATE d.a SET s = s || '!'");
      Bench.drain(next);

      assertThat(bench.rows(Bench.shown(next))).isEqualTo(bench.rows(select));
    }
    assertThat(bench.rows("SELECT id FROM d.mine")).containsExactly("[1]", "[1]", "[2]");
    assertThat(bench.rows("SELECT tablename FROM pg_indexes WHERE indexname = 'own'"))
        .containsExactly("[v]");
    assertThat(bench.rows("SELECT has_table_privilege('public', 'd.v', 'SELECT')"))
        .containsExactly("[t]");
  }

  /** By the view's own session, until it has caught up. */
  private static long rowsRead(Bench.Live view) {
    LongSupplier read =
        () -> {
          Session session = view.store().session();
          session.execute("SELECT pg_stat_force_next_flush()");
          return Long.parseLong(
              session
                  .first(
                      "SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_user_tables WHERE relname NOT LIKE '%_q_'")
                  .orElseThrow());
        };

    long before = read.getAsLong();
    Bench.drain(view);
    return read.getAsLong() - before;
  }
}
