package dev.sluice.bridge.work;

import dev.sluice.bridge.sequence.Goal;
import dev.sluice.bridge.sequence.KeyWatch;
import dev.sluice.bridge.sequence.Publication;
import dev.sluice.bridge.sequence.Sequencer;
import dev.sluice.core.value.Key;
import dev.sluice.database.Session;
import dev.sluice.database.TableReader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Notices a TRUNCATE that was not logged, which changes no schema: a table's lowest and highest
 * rows are gone, and the binlog, read up to then, has nothing on them.
 */
final class Sentinels {
  private final Publication publication;
  private final TableReader source;
  private final List<Key> keys;
  private final KeyWatch watch;
  private @Nullable Goal goneAt;

  Sentinels(Publication publication, Sequencer sequencer, Session session)
      throws InterruptedException {
    this.publication = publication;
    this.source = TableReader.ofSourceKeys(session, publication.plan());
    List<Key> ends = source.endKeys();
    this.watch = sequencer.watchKeys(publication, ends);
    try {
      this.keys = present(ends);
    } catch (RuntimeException e) {
      watch.close();
      throw e;
    }
  }

  /**
   * Schedules a reconcile after an unlogged TRUNCATE, and returns whether these sentinels are of
   * any further use.
   */
  boolean stand(Sequencer sequencer, Session session) throws InterruptedException {
    boolean standing = check(sequencer, session);
    if (!standing) {
      watch.close();
    }
    return standing;
  }

  private boolean check(Sequencer sequencer, Session session) throws InterruptedException {
    // Asked first, so that the watch has seen all of the binlog up to there.
    boolean readPastTheirLoss = goneAt != null && sequencer.head().reached(goneAt);
    List<Key> untouched = keys.stream().filter(watch::untouched).toList();
    if (untouched.isEmpty()) {
      return false;
    }
    if (readPastTheirLoss) {
      sequencer.doubtRows(
          publication.table(), "it may have been truncated without a sign in the binlog");
      return false;
    }
    if (goneAt != null) {
      return true;
    }
    int left = present(untouched).size();
    if (left == 0) {
      goneAt = Goal.endOf(session);
      return true;
    }
    return left == keys.size();
  }

  private List<Key> present(List<Key> wanted) {
    List<Key> present = new ArrayList<>();
    source.lookUp(wanted, row -> present.add(new Key(row)));
    return present;
  }
}
