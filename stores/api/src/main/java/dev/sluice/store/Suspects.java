package dev.sluice.store;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;

/** Finds the rows in which a store may differ from its mirror. A suspect may just be on its way. */
public final class Suspects {
  /** Takes the suspects among some rows, which may be none. */
  public interface Visitor {
    /**
     * Takes one step of the search.
     *
     * @param compared how many of the mirror's rows this step compared
     * @param read how many rows or keys it read
     */
    void visit(List<RowKey> suspects, int compared, int read) throws InterruptedException;
  }

  private Suspects() {}

  /** The two sides sort their keys differently, so each is scanned and looked up in the other. */
  public static void find(MirrorView view, RowStore store, Visitor visitor)
      throws InterruptedException {
    try {
      view.scan(
          rows -> {
            Map<RowKey, Cells> held = store.read(view.table(), rows.keySet());
            visit(
                visitor,
                rows.entrySet().stream()
                    .filter(
                        row ->
                            !row.getValue()
                                .differences(held.getOrDefault(row.getKey(), Cells.NONE))
                                .isEmpty())
                    .map(Map.Entry::getKey)
                    .toList(),
                rows.size(),
                rows.size());
          });
      store.scanKeys(
          view.table(),
          keys -> {
            Set<RowKey> known = view.read(keys).keySet();
            visit(
                visitor,
                keys.stream().filter(key -> !known.contains(key)).toList(),
                0,
                keys.size());
            return true;
          });
    } catch (CancellationException e) {
      throw new InterruptedException();
    }
  }

  private static void visit(Visitor visitor, List<RowKey> suspects, int compared, int read) {
    try {
      visitor.visit(suspects, compared, read);
    } catch (InterruptedException e) {
      throw new CancellationException();
    }
  }
}
