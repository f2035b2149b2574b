package dev.sluice.views;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.core.pipeline.Account;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Random views under random writes, against the server's own result for the SELECT as it was
 * written. {@code -Dsluice.views=10000} and {@code -Dsluice.postgresViews} run more, and {@code
 * -Dsluice.seed} picks the first seed.
 */
class ViewDifferentialTest {
  private static final int VIEWS_A_SEED = 10;

  private record Case(String sql, boolean caseBlind, Bench.Live live) {}

  @Test
  void everyViewEqualsItsSelect() throws IOException {
    run(Account.Kind.MYSQL, Integer.getInteger("sluice.views", 200));
  }

  @Test
  void everyViewEqualsItsSelectOnPostgres() throws IOException {
    run(Account.Kind.POSTGRESQL, Integer.getInteger("sluice.postgresViews", 60));
  }

  private static void run(Account.Kind kind, int views) throws IOException {
    int first = Integer.getInteger("sluice.seed", 0);
    int filled = 0;
    try (Bench bench = Bench.on(kind)) {
      for (int seed = first; seed < first + views / VIEWS_A_SEED; seed++) {
        filled += run(bench, seed);
      }
    }
    assertThat(filled).as("views that had rows").isGreaterThan(views / 2);
  }

  private static int run(Bench bench, int seed) {
    Random random = new Random(seed);
    bench.reset(
        IntStream.range(0, 3)
            .mapToObj(
                i ->
                    "CREATE TABLE t%d (k INT NOT NULL, n INT, c VARCHAR(4) NOT NULL, s VARCHAR(4), d DECIMAL(6,2), other INT, PRIMARY KEY (%s));"
                        .formatted(i, List.of("k", "k", "c", "k, c").get(random.nextInt(4))))
            .collect(joining()));
    IntStream.range(0, 40).forEach(any -> write(bench, random));
    List<String> tables = new ArrayList<>(List.of("d.t0", "d.t1", "d.t2"));
    RandomSelects selects = new RandomSelects(random, tables, bench.isPostgres());
    List<Case> cases = new ArrayList<>();
    for (int i = 0; i < VIEWS_A_SEED; i++) {
      String sql = selects.next();
      String name = "v" + i;
      int chunk = random.nextInt(4) == 0 ? 5 + random.nextInt(20) : 1_000;
      Case next =
          attempt(
              seed, sql, () -> new Case(sql, selects.caseBlind, bench.install(name, sql, chunk)));
      cases.add(next);
      if (i == VIEWS_A_SEED / 2) {
        tables.add("d." + name);
      }
    }
    Set<Case> filled = new HashSet<>();
    for (int round = 0; round < 3; round++) {
      for (int i = 0; i < 12; i++) {
        write(bench, random);
        Case some = cases.get(random.nextInt(cases.size()));
        attempt(seed, some.sql, () -> some.live.writer().turn());
      }
      for (Case each : cases) {
        if (attempt(seed, each.sql, () -> check(bench, each))) {
          filled.add(each);
        }
      }
    }
    return filled.size();
  }

  /** Returns whether it has rows. */
  private static boolean check(Bench bench, Case view) {
    Bench.drain(view.live);
    UnaryOperator<List<String>> compared =
        rows ->
            rows.stream()
                .map(
                    row ->
                        bench.isPostgres()
                            ? withoutLastZeros(row)
                            : view.caseBlind ? row.toLowerCase(Locale.ROOT) : row)
                .sorted()
                .toList();
    List<String> expected = bench.rows(view.sql);
    assertThat(compared.apply(bench.rows(Bench.shown(view.live))))
        .isEqualTo(compared.apply(expected));
    assertThat(bench.gaps(view.live)).isEmpty();
    return !expected.isEmpty();
  }

  /** PostgreSQL's equal numbers may differ in them. */
  private static String withoutLastZeros(String row) {
    return row.replaceAll("(\\.\\d*?)0+\\b", "$1");
  }

  @CanIgnoreReturnValue
  private static <T> T attempt(int seed, String sql, Supplier<T> step) {
    try {
      return step.get();
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError("seed " + seed + ": " + sql + "\n" + e.getMessage(), e);
    }
  }

  private static void write(Bench bench, Random random) {
    String table = "t" + random.nextInt(3);
    Supplier<String> text = () -> "'" + "aAbBcCdDe".charAt(random.nextInt(9)) + "'";
    UnaryOperator<String> orNull = value -> random.nextInt(4) == 0 ? "NULL" : value;
    int k = random.nextInt(7);
    String c = text.get();
    String n = orNull.apply(String.valueOf(random.nextInt(7)));
    String s = orNull.apply(text.get());
    String d = orNull.apply(random.nextInt(9) + "." + random.nextInt(4) * 25);
    String near = "k = " + k + " OR c = " + c;
    bench.write(
        table,
        near,
        switch (random.nextInt(9)) {
          case 0 ->
              "DELETE FROM d."
                  + table
                  + " WHERE "
                  + (random.nextBoolean() ? "k = " + k : "c = " + c);
          case 1 -> "UPDATE d." + table + " SET n = " + n + " WHERE " + near;
          case 2 -> "UPDATE d." + table + " SET s = " + s + ", d = " + d + " WHERE k = " + k;
          case 3 -> "UPDATE d." + table + " SET other = " + n + ", c = " + c + " WHERE c = " + c;
          default ->
              (bench.isPostgres()
                      ? "INSERT INTO d.%s VALUES (%d, %s, %s, %s, %s, 0) ON CONFLICT ON CONSTRAINT %1$s_pkey DO UPDATE SET (k, n, c, s, d) = (%2$d, %3$s, %4$s, %5$s, %6$s)"
                      : "REPLACE INTO d.%s VALUES (%d, %s, %s, %s, %s, 0)")
                  .formatted(table, k, n, c, s, d);
        });
  }
}
