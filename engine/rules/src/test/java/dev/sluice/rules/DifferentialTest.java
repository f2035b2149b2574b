package dev.sluice.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.pipeline.Account;
import dev.sluice.database.Session;
import dev.sluice.sandbox.PrivateDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random rules on dirty rows must give what a real server gives. {@code -Dsluice.expressions} and
 * {@code -Dsluice.seed} choose how many, and which.
 */
class DifferentialTest {
  private static final int EXPRESSIONS = Integer.getInteger("sluice.expressions", 2000);
  private static final long SEED = Long.getLong("sluice.seed", 1);
  private static final int ROWS = 40;
  private static final int EXPRESSIONS_PER_TABLE = 250;

  /** The first half runs on the server's defaults, and the rest on each of these in turn. */
  private static final List<String> SETTINGS =
      List.of(
          "sql_mode = '', div_precision_increment = 9",
          "sql_mode = 'TRADITIONAL,NO_UNSIGNED_SUBTRACTION', div_precision_increment = 4, default_week_format = 3");

  /** Shapes that the dice seldom give, judged on every table. */
  private static final List<String> RARE =
      List.of(
          "CAST(COALESCE(dtm, dtm) AS DATETIME(2)) = 0",
          "CAST(COALESCE(dtm6, dt) AS DATETIME) >= dt",
          "IF(id % 2, dt, ts) IS NULL",
          "IF(MONTH(dt) = 0 OR DAY(dt) = 0, NULL, dt)",
          "LAST_DAY(COALESCE(dt, dtm))",
          "ubig - 2 IN (18446744073709551615, flt)",
          "CAST(dbl AS CHAR) > 0.0",
          "CAST(ROUND(-id, -1) AS UNSIGNED)",
          "CAST(CAST(ROUND(-id, -1) AS SIGNED) AS UNSIGNED)",
          "RPAD(LPAD(0, 1, 'x'), 9, 'é')",
          "FIND_IN_SET('a\\0', tags)",
          "FIND_IN_SET('a\\0b', tags)",
          "1 - IF(id % 2, usmall, bits)",
          "ROUND(COALESCE(yr, 2), 1)",
          "TRUNCATE(IF(id % 2, NULLIF(yr, 0), -2), 1)",
          "ROUND(COALESCE(yr, usmall), 1)",
          "RIGHT('abcdefghijklmnop', GREATEST(ubig, 9.0))");

  @Test
  void rulesAnswerAsTheServerDoes(@TempDir Path home) {
    try (PrivateDatabase database = PrivateDatabase.start(home, "--default-time-zone=+08:00");
        Session asConfigured = Session.openAsConfigured(root(database));
        Session utc = Session.open(root(database))) {
      Referee referee = play(asConfigured, utc);
      System.out.printf(
          "%s, seed %d: %s%n", utc.first("SELECT VERSION()").orElseThrow(), SEED, referee);

      assertThat(referee.disagreements).isEmpty();
      long values = (long) EXPRESSIONS * ROWS;
      assertThat(referee.refused())
          .as("refusals %s", referee.refusals)
          .isLessThan(EXPRESSIONS / 10);
      assertThat(referee.failed())
          .as("failures %s", referee.failures)
          .isLessThan((int) (values / 100));
      assertThat(referee.agreedNotNull).isGreaterThan(values / 2);
    }
  }

  private static Referee play(Session asConfigured, Session utc) {
    Random random = new Random(SEED);
    RandomRules rules = new RandomRules(random, utc.isMariaDb());
    Referee referee = new Referee(asConfigured);
    // The clock stands still, on 1 February in the server's zone and 31 January in UTC.
    referee.configure("timestamp = UNIX_TIMESTAMP('2024-02-01 03:00:00')");
    for (int i = 0; i < EXPRESSIONS; i++) {
      if (i % EXPRESSIONS_PER_TABLE == 0) {
        DirtyTable.create(utc, random, ROWS);
        referee.load(utc);
      }
      if (i == EXPRESSIONS / 2 || i == EXPRESSIONS / 4 * 3) {
        referee.configure(SETTINGS.get(i == EXPRESSIONS / 2 ? 0 : 1));
      }
      if (i % EXPRESSIONS_PER_TABLE == 0) {
        RARE.forEach(referee::judge);
      }
      referee.judge(rules.next());
    }
    return referee;
  }

  static Account root(PrivateDatabase database) {
    return Account.of(database.url(), "root", database.rootPassword());
  }
}
