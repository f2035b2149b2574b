package dev.sluice.bridge.work;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.core.lane.Lookup;
import dev.sluice.core.value.Key;
import dev.sluice.database.store.Deferrals;
import dev.sluice.database.store.Rejects;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import dev.sluice.database.write.RefusalBudget;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads deferred rows from the source again: those of a table that was paused, altered or locked,
 * those beyond a transaction's share of refusals, and the children of a cascade. The tables take
 * turns, a portion at a time.
 */
public final class Refresher implements Worker {
  private static final Duration TICK = Duration.ofSeconds(1);
  private static final int ROWS_AT_ONCE = 500;
  private static final int MOST_KEYS = 10_000;

  /** Stored rows that are being worked off, and their keys that are still to be refreshed. */
  private record Round(Publication publication, List<Long> ids, Deque<Key> keys) {}

  private final Workshop shop;
  private final Sequencer sequencer;
  private final Holds holds = new Holds();
  private final Map<TableTrack, Round> rounds = new HashMap<>();
  private final Map<TableTrack, Integer> portions = new HashMap<>();

  public Refresher(Workshop shop) {
    this.shop = shop;
    this.sequencer = shop.sequencer();
  }

  @Override
  public void run() throws InterruptedException {
    long awaited = 0;
    while (true) {
      long seen = sequencer.deferrals().count();
      boolean news = seen != awaited;
      awaited = seen;
      if (!shop.connections().use(servers -> serveAll(servers, news))) {
        sequencer.deferrals().awaitAfter(seen, TICK);
      }
      // Cascades that keep coming are answered together.
      Thread.sleep(rounds.isEmpty() ? 50 : 0);
    }
  }

  /** Returns whether any rows were refreshed. */
  private boolean serveAll(Servers servers, boolean news) throws InterruptedException {
    Deferrals deferrals = servers.store().deferrals();
    if (news) {
      new Backlog(shop.pipeline().name(), sequencer, servers.store()).awaitApplied();
    }
    Map<String, Deferrals.Summary> waiting =
        new HashMap<>(
            Maps.uniqueIndex(
                deferrals.summaries(shop.pipeline().name()), Deferrals.Summary::target));
    Stream.of(rounds, portions)
        .forEach(byTable -> byTable.keySet().removeIf(TableTrack::isRetired));
    boolean worked = false;
    for (TableTrack table : sequencer.entries()) {
      Deferrals.Summary summary = waiting.remove(table.target());
      table.arrears().saw(summary);
      holds.probeSource(table, servers.source());
      Publication publication = table.publication();
      if (summary == null) {
        rounds.remove(table);
        portions.remove(table);
      } else if (publication != null
          && !table.arrears().isSourceLocked()
          && holds.release(summary, publication.plan(), servers.store())) {
        worked |= new TablePass(shop, publication, servers).attempt(pass -> serve(pass, summary));
      } else {
        rounds.remove(table);
        new Merger(servers.store()).shrink(summary);
      }
    }
    // An entry that has left the file is compared if it ever comes back.
    for (String target : waiting.keySet()) {
      Lists.partition(deferrals.ids(target), ROWS_AT_ONCE).forEach(deferrals::remove);
      deferrals.release(target);
    }
    return worked;
  }

  private void serve(TablePass pass, Deferrals.Summary summary) throws InterruptedException {
    TableTrack table = pass.publication().table();
    Store store = pass.servers().store();
    Round round = rounds.remove(table);
    if (summary.whole()) {
      List<Long> ids = store.deferrals().ids(table.target());
      sequencer.doubtRows(table, "more changes waited than could be listed");
      Lists.partition(ids, ROWS_AT_ONCE).forEach(store.deferrals()::remove);
      return;
    }
    round = round != null && round.publication.equals(pass.publication()) ? round : begin(pass);
    int portion =
        store.targetStates().condition(table.target()).hasRejects()
            ? portions.getOrDefault(table, RefusalBudget.REFUSALS)
            : MOST_KEYS;
    List<Key> keys = new ArrayList<>();
    while (keys.size() < portion && !round.keys.isEmpty()) {
      keys.add(round.keys.remove());
    }
    List<Long> before = store.deferrals().ids(table.target());
    pass.refresh(keys);
    pass.backlog().awaitApplied();
    boolean deferredAgain = !store.deferrals().ids(table.target()).equals(before);
    portions.put(
        table, deferredAgain ? RefusalBudget.REFUSALS : nextPortion(store, table, keys, portion));
    if (!round.keys.isEmpty()) {
      rounds.put(table, round);
    } else if (!round.ids.isEmpty()) {
      store.deferrals().remove(round.ids);
    }
  }

  /** As many keys as should hold half of the refusals that a transaction may have. */
  private static int nextPortion(Store store, TableTrack table, List<Key> keys, int portion) {
    List<String> sample = keys.stream().limit(Rejects.PAGE).map(Rejects::id).toList();
    if (sample.isEmpty()) {
      return portion;
    }
    int refused = store.rejects().find(table.target(), sample).size();
    return Ints.constrainToRange(
        RefusalBudget.REFUSALS / 2 * sample.size() / Math.max(1, refused),
        RefusalBudget.REFUSALS,
        Math.min(MOST_KEYS, 2 * portion));
  }

  private Round begin(TablePass pass) throws InterruptedException {
    Publication publication = pass.publication();
    DeferredValues taken =
        DeferredValues.oldest(
            pass.servers()
                .store()
                .deferrals()
                .oldest(publication.table().target(), Integer.MAX_VALUE, ROWS_AT_ONCE),
            publication.plan());
    // A parent's children must be in the target before they are looked for there.
    sequencer.awaitVisible();
    pass.backlog().awaitApplied();
    if (taken.unreadable()) {
      sequencer.doubtRows(publication.table(), "its key has changed while changes waited");
    }
    Set<Key> keys = new LinkedHashSet<>();
    for (Map.Entry<Lookup, Set<Key>> values : taken.values().entrySet()) {
      keys.addAll(pass.find(values.getKey(), List.copyOf(values.getValue())));
    }
    return new Round(publication, taken.ids(), new ArrayDeque<>(keys));
  }
}
