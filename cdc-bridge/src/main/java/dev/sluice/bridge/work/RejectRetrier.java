package dev.sluice.bridge.work;

import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.database.store.Rejects;
import dev.sluice.database.store.Servers;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Tries refused rows again. A clash can clear with any change to the table. Other causes, such as a
 * trigger or a server setting, can go without a sign, so every reject is also tried now and then.
 * So it is after a reconcile, whose scan does not meet a rejected row that the source no longer
 * has.
 */
public final class RejectRetrier implements Worker {
  private static final Duration ALL_EVERY = Duration.ofSeconds(30);

  /** Many rejects lengthen the waits, so that they cost this many rows a second at most. */
  private static final int ROWS_PER_SECOND = 100;

  /**
   * A table's last tries.
   *
   * @param publication a new one may come with columns that take the rows
   */
  private record Tried(
      Publication publication, long passes, Instant allDue, long rowEvents, Instant clashesDue) {}

  private final Workshop shop;
  private final Map<TableTrack, Tried> tries = new HashMap<>();

  public RejectRetrier(Workshop shop) {
    this.shop = shop;
  }

  @Override
  public void run() throws InterruptedException {
    while (true) {
      Thread.sleep(shop.connections().use(this::retryDue) ? 1_000 : 2_000);
    }
  }

  /** Returns whether any table has rejects. */
  private boolean retryDue(Servers servers) throws InterruptedException {
    tries.keySet().removeIf(TableTrack::isRetired);
    Rejects rejects = servers.store().rejects();
    Set<String> rejecting = Set.copyOf(rejects.targets());
    Set<String> clashing =
        rejecting.isEmpty() ? Set.of() : Set.copyOf(rejects.targetsWithClashes());
    for (TableTrack table : shop.sequencer().tables()) {
      Publication publication = table.publication();
      if (publication == null || publication.plan().keyless() || table.arrears().isHeld()) {
        continue;
      }
      Instant now = Instant.now();
      long passes = table.doubts().passes();
      long rowEvents = publication.rowEvents();
      Tried last =
          tries.computeIfAbsent(
              table, any -> new Tried(publication, 0, now.plus(ALL_EVERY), -1, now));
      boolean all =
          last.passes != passes
              || !last.publication.equals(publication)
              || now.isAfter(last.allDue);
      boolean clashes =
          clashing.contains(table.target())
              && last.rowEvents != rowEvents
              && !now.isBefore(last.clashesDue);
      if (all || clashes) {
        long rows =
            rejecting.contains(table.target())
                ? retry(new TablePass(shop, publication, servers), !all)
                : 0;
        Instant rested = Instant.now().plusSeconds(rows / ROWS_PER_SECOND);
        tries.put(
            table,
            new Tried(
                publication,
                passes,
                all ? rested.plus(ALL_EVERY) : last.allDue,
                rows == 0 ? -1 : rowEvents,
                rested));
      }
    }
    return !rejecting.isEmpty();
  }

  /** Returns how many rejects the table has. */
  private static long retry(TablePass pass, boolean clashesOnly) throws InterruptedException {
    pass.attempt(
        any -> {
          pass.backlog().awaitApplied();
          pass.refreshRejects(clashesOnly);
        });
    return pass.servers().store().rejects().count(pass.publication().table().target());
  }
}
