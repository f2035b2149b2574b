package dev.sluice.bridge.work;

import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.sluice.core.lane.Deferral;
import dev.sluice.database.store.Deferrals;
import dev.sluice.database.store.Store;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;

/** Keeps the deferred rows of a table that cannot be served from growing without end. */
record Merger(Store store) {
  /** Beyond this many, one scan takes their place. */
  private static final long MOST_VALUES = 1_000_000;

  private static final int SMALL = 100;
  private static final int ROWS_AT_ONCE = 200;
  private static final int MOST_CHARACTERS = 64 << 10;

  void shrink(Deferrals.Summary summary) {
    Deferrals deferrals = store.deferrals();
    if (summary.values() > MOST_VALUES || (summary.whole() && summary.rows() > 1)) {
      List<Long> ids = deferrals.ids(summary.target());
      deferrals.replace(ids.get(0), Deferral.ALL);
      Lists.partition(ids.subList(1, ids.size()), ROWS_AT_ONCE).forEach(deferrals::remove);
    } else if (summary.rows() > ROWS_AT_ONCE + summary.values() / SMALL) {
      Multimaps.index(
              deferrals.oldest(summary.target(), SMALL, 5 * ROWS_AT_ONCE), Deferrals.Row::via)
          .asMap()
          .values()
          .forEach(this::merge);
    }
  }

  /** A crash between the two statements only leaves some values twice. */
  private void merge(Collection<Deferrals.Row> rows) {
    Deque<Deferrals.Row> left = new ArrayDeque<>(rows);
    while (left.size() > 1) {
      Deferrals.Row first = left.remove();
      StringBuilder values = new StringBuilder(first.values());
      int size = first.size();
      List<Long> merged = new ArrayList<>();
      while (!left.isEmpty() && size < Deferral.MOST_VALUES && values.length() < MOST_CHARACTERS) {
        Deferrals.Row next = left.remove();
        values.setCharAt(values.length() - 1, ',');
        values.append(next.values(), 1, next.values().length());
        size += next.size();
        merged.add(next.id());
      }
      if (!merged.isEmpty()) {
        store.deferrals().replace(first.id(), new Deferral(first.via(), size, values.toString()));
        store.deferrals().remove(merged);
      }
    }
  }
}
