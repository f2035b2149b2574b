package dev.sluice.cli.demo;

import dev.sluice.core.pipeline.Account;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Session;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A made-up shop that keeps writing untidy orders, so that the dashboard has something to show. */
final class Shop implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Shop.class);
  private static final String TABLE =
      """
      CREATE TABLE raw.t_order (
        id INT NOT NULL AUTO_INCREMENT PRIMARY KEY,
        email VARCHAR(80),
        country VARCHAR(8),
        total DECIMAL(8, 2),
        card_number VARCHAR(19)
      )""";
  private static final List<String> NAMES =
      List.of("ada", "Grace", "LINUS", "edsger", "Barbara", "alan", "Mei", "omar", "test");
  private static final List<String> COUNTRIES = List.of("CN", "de", "us", "FR", "jp", "BR");
  private static final int ORDERS_KEPT = 5_000;
  private static final Duration PAUSE = Duration.ofMillis(500);

  private final Account root;
  private final Random random = new Random(1);
  private final Thread trade = new Thread(this::trade, "shop");

  /** Creates the tables, with the first orders. */
  Shop(Account root) {
    this.root = root;
    try (Session session = Session.open(root)) {
      session.execute(TABLE);
      session.execute("CREATE TABLE raw.t_country (code VARCHAR(8) PRIMARY KEY, name VARCHAR(40))");
      session.execute(
          "INSERT INTO raw.t_country VALUES ('CN', 'China'), ('DE', 'Germany'), ('US', 'United States'), ('FR', 'France'), ('JP', 'Japan')");
      order(session, ORDERS_KEPT);
    }
  }

  void open() {
    trade.setDaemon(true);
    trade.start();
  }

  @Override
  public void close() {
    trade.interrupt();
  }

  /**
   * A visitor may lock, alter or drop the table, or end the shop's connection. It then tries again.
   */
  private void trade() {
    while (!Thread.currentThread().isInterrupted()) {
      try (Session session = Session.open(root)) {
        for (long tick = 0; ; tick++) {
          Thread.sleep(PAUSE.toMillis());
          order(session, 1 + random.nextInt(3) + (int) (3 + 3 * Math.sin(tick / 8.0)));
          session.execute("DELETE FROM raw.t_order WHERE id <= LAST_INSERT_ID() - " + ORDERS_KEPT);
        }
      } catch (DatabaseException e) {
        LOG.debug("The shop opens again", e);
        LockSupport.parkNanos(PAUSE.toNanos());
      } catch (InterruptedException e) {
        return;
      }
    }
  }

  private void order(Session session, int count) {
    StringBuilder sql =
        new StringBuilder("INSERT INTO raw.t_order (email, country, total, card_number) VALUES ");
    for (int i = 0; i < count; i++) {
      sql.append(i == 0 ? "(" : ", (")
          .append(random.nextInt(8) == 0 ? "'n/a'" : email())
          .append(", '" + pick(COUNTRIES) + "', " + (random.nextInt(20_000) - 1_000) + " / 100")
          .append(", '0000 0000 0000 " + (1_000 + random.nextInt(9_000)) + "')");
    }
    session.execute(sql.toString());
  }

  private String email() {
    return "'" + (random.nextInt(4) == 0 ? "  " : "") + pick(NAMES) + "@example.com'";
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
