package dev.sluice.benchmark.data;

import java.sql.SQLException;
import java.util.Locale;

/** What the contenders are asked to do. */
public enum Workload {
  INSERTS("backlog of %,d inserts, 1,000 a transaction", 2_000_000),
  MIXED("backlog of %,d one-row transactions", 500_000),
  UPDATES("backlog of %,d updates at random keys", 1_000_000),
  TEXT("backlog of %,d inserts with CHAR(36) keys", 1_000_000),
  WIDE("backlog of %,d rows of 30 columns, five rules", 200_000),
  COPY("first copy of %,d rows", 2_000_000),
  DISTANT("first copy of %,d rows, from a source 10 ms away", 2_000_000),
  LATENCY("commit to visible, %,d transactions at 200/s", 3_000);

  private static final int FEWEST = 400;

  private final String title;
  private final int fullSize;

  Workload(String title, int fullSize) {
    this.title = title;
    this.fullSize = fullSize;
  }

  public int size(double scale) {
    return Math.max(FEWEST, (int) Math.round(fullSize * scale));
  }

  public String title(double scale) {
    return String.format(Locale.ROOT, title, size(scale));
  }

  public Table table() {
    return new Table(
        switch (this) {
          case WIDE -> Shape.WIDE;
          case TEXT -> Shape.UUIDS;
          default -> Shape.USERS;
        });
  }

  public boolean isCopy() {
    return this == COPY || this == DISTANT;
  }

  /** Writes it to the empty source. */
  public Load write(Server server, double scale) throws SQLException {
    return switch (this) {
      case MIXED -> Load.mixed(server, table(), size(scale));
      case UPDATES -> Load.updates(server, table(), size(scale));
      default -> Load.inserts(server, table(), size(scale));
    };
  }
}
