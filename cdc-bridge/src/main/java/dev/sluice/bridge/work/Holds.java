package dev.sluice.bridge.work;

import com.google.common.collect.Comparators;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.core.lane.Lookup;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.Key;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.KeyConditions;
import dev.sluice.database.Session;
import dev.sluice.database.ShardConditions;
import dev.sluice.database.Sql;
import dev.sluice.database.store.Deferrals;
import dev.sluice.database.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds out when a locked table can be used again, so that neither the sequencer nor a lane has to
 * try.
 */
final class Holds {
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(8);

  /** When a table was last released, and the pause before the next release. */
  private record Release(Instant at, Duration pause) {}

  private final Map<String, Release> releases = new HashMap<>();

  void probeSource(TableTrack table, Session source) {
    if (table.arrears().isSourceLocked()) {
      table
          .arrears()
          .setSourceLocked(
              isLockedOut(
                  source, Sql.of("SELECT 1 FROM " + table.entry().from().sql() + " LIMIT 1")));
    }
  }

  /** Ends a table's hold if its cause is gone, and returns whether the table now has none. */
  boolean release(Deferrals.Summary summary, Plan plan, Store store) {
    Deferrals.Hold hold = summary.hold();
    if (hold == null) {
      return true;
    }
    // A lock that the probe does not meet, such as one on a gap, costs a lane a second at each try.
    Release last = releases.get(summary.target());
    Instant now = Instant.now();
    if ((last != null && now.isBefore(last.at.plus(last.pause))) || stands(hold, plan, store)) {
      return false;
    }
    Duration pause =
        last != null && now.isBefore(last.at.plus(LONGEST_PAUSE.multipliedBy(2)))
            ? last.pause.multipliedBy(2)
            : Duration.ofSeconds(2);
    releases.put(summary.target(), new Release(now, Comparators.min(LONGEST_PAUSE, pause)));
    store.deferrals().release(summary.target());
    return true;
  }

  private static boolean stands(Deferrals.Hold hold, Plan plan, Store store) {
    return switch (hold) {
      case OUTBOX_FULL -> store.outbox().oldestId(plan.target().name().table()) != null;
      case LOCKED -> !plan.passesOn() && isLockedOut(store.session(), lockFirstRows(plan, store));
    };
  }

  private static Sql lockFirstRows(Plan plan, Store store) {
    Sql sql =
        Sql.of(
            "SELECT 1 FROM "
                + store.session().name(plan.target().name())
                + " WHERE "
                + ShardConditions.within(plan));
    List<Key> keys =
        DeferredValues.oldest(store.deferrals().oldest(plan.name(), Integer.MAX_VALUE, 2), plan)
            .values()
            .getOrDefault(Lookup.byKey(plan), Set.of())
            .stream()
            .limit(500)
            .toList();
    return (keys.isEmpty()
            ? sql.add("TRUE LIMIT 1")
            : KeyConditions.inTarget(store.session(), plan, plan.storedKey()).among(sql, keys))
        .add(" FOR UPDATE");
  }

  /** Any other failure is met, and reported, by whoever uses the table next. */
  private static boolean isLockedOut(Session session, Sql probe) {
    try {
      session.stream(probe, row -> true);
      return false;
    } catch (DatabaseException e) {
      if (e.connectionLost()) {
        throw e;
      }
      return e.lockedOut();
    }
  }
}
