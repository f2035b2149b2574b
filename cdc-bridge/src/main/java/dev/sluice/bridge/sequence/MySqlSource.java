package dev.sluice.bridge.sequence;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.database.Catalog;
import dev.sluice.database.KeyedRows;
import dev.sluice.database.Session;
import dev.sluice.database.TableReader;
import dev.sluice.database.source.Gtids;
import dev.sluice.database.source.Visibility;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A MySQL or MariaDB source, on one connection. */
public final class MySqlSource implements Source {
  private final Session session;
  private final Visibility visibility;
  private boolean holding;

  public MySqlSource(Session session) {
    // The binlog stands still during a read, so a locked table is left for later.
    this.session = session.waitingForLocks(0);
    this.visibility = new Visibility(session);
  }

  @Override
  public KeyedRows rows(Plan plan) {
    return TableReader.ofSource(session, plan);
  }

  @Override
  public void awaitVisible(BinlogPosition at, @Nullable String gtids, Set<String> xids)
      throws InterruptedException {
    visibility.await(at, gtids, xids);
  }

  @Override
  public boolean hold(Plan plan) {
    session.execute("BEGIN");
    holding = true;
    // This takes the metadata lock that any SELECT takes.
    session.query("SELECT 1 FROM " + plan.source().name().sql() + " LIMIT 0");
    return new Catalog(session).table(plan.source().name()).equals(Optional.of(plan.source()));
  }

  @Override
  public void release() {
    if (holding) {
      holding = false;
      session.execute("COMMIT");
    }
  }

  @Override
  public String gtids() {
    return new Gtids(session).now();
  }
}
