package dev.sluice.scenarios.kit;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.RateLimiter;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.sandbox.SandboxException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Runs seeded random statements until it is closed, and carries on after the database restarts. In
 * a statement, {k} and {j} are keys and {n} is 0 to 20.
 */
public final class Churn implements AutoCloseable {
  private final AtomicLong done = new AtomicLong();
  private final Thread thread;
  private volatile boolean closing;
  private volatile SQLException failure;

  public Churn(Server server, long seed, int keys, String statements) {
    List<String> lines = statements.lines().filter(line -> !line.isBlank()).toList();
    thread = new Thread(() -> run(server, new Random(seed), keys, lines));
    thread.start();
  }

  /** Inserts, updates, key changes and deletes on a table of {@link Server#createUsers}. */
  public static Churn users(Server server, String table, int keys) {
    return new Churn(server, 7, keys, userStatements(table));
  }

  public static String userStatements(String table) {
    return """
        INSERT INTO TABLE (id, name, age) VALUES ({k}, 'n{j}', {n}) ON DUPLICATE KEY UPDATE age = {n}, name = 'u{j}'
        REPLACE INTO TABLE (id, name, age) VALUES ({k}, 'r{j}', {n})
        UPDATE TABLE SET age = {n} WHERE id = {k}
        UPDATE IGNORE TABLE SET id = {j} WHERE id = {k}
        DELETE FROM TABLE WHERE id = {k}
        """
        .replace("TABLE", "raw." + table);
  }

  /** Waits until this many more statements have run. */
  public void awaitMore(int statements) {
    long goal = done.get() + statements;
    Wait.until("more writes").until(() -> done.get() >= goal || failure != null);
  }

  @Override
  public void close() {
    closing = true;
    Uninterruptibles.joinUninterruptibly(thread);
    assertThat((Throwable) failure).isNull();
  }

  private void run(Server server, Random dice, int keys, List<String> lines) {
    RateLimiter pace = RateLimiter.create(500);
    while (!closing && failure == null) {
      try (Connection connection = server.database().connect();
          Statement statement = connection.createStatement()) {
        while (!closing) {
          pace.acquire();
          statement.execute(
              lines
                  .get(dice.nextInt(lines.size()))
                  .replace("{k}", "" + (1 + dice.nextInt(keys)))
                  .replace("{j}", "" + (1 + dice.nextInt(keys)))
                  .replace("{n}", "" + dice.nextInt(21)));
          done.incrementAndGet();
        }
      } catch (SandboxException e) {
        pace.acquire(50);
      } catch (SQLException e) {
        // Lost connections, killed statements and deadlocks are the faults' doing; the rest are the
        // test's.
        if (!String.valueOf(e.getSQLState()).matches("08.*|70.*|40.*|S1.*|HY.*|XA.*")) {
          failure = e;
        }
      }
    }
  }
}
