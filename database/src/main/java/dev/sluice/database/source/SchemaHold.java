package dev.sluice.database.source;

import dev.sluice.core.plan.Plan;
import dev.sluice.database.Catalog;
import dev.sluice.database.Session;
import java.util.Optional;

/**
 * Keeps a table's columns as they are for the length of a read. Otherwise a rename that the binlog
 * has yet to show could put a hidden column's values under a name that is copied.
 */
public final class SchemaHold implements AutoCloseable {
  private final Session session;
  private boolean holding;

  public SchemaHold(Session session) {
    this.session = session;
  }

  /** Whether the source is as the plan has it. */
  public boolean fits(Plan plan) {
    session.execute("BEGIN");
    holding = true;
    // This takes the metadata lock that any SELECT takes.
    session.query("SELECT 1 FROM " + plan.source().name().sql() + " LIMIT 0");
    return new Catalog(session).table(plan.source().name()).equals(Optional.of(plan.source()));
  }

  @Override
  public void close() {
    if (holding) {
      session.execute("COMMIT");
    }
  }
}
