package dev.sluice.store;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Problem;
import java.util.Optional;

/**
 * A store that holds each row under its key, whereas other stores only receive changes. Its entries
 * need a key, and its rows are written whole. Since it can drift from its mirror, {@code verify},
 * repair and the audit read it back.
 */
public interface RowStoreType extends StoreType {
  RowStore connect(Sink sink);

  /** What the store's tables should hold, by the mirror of a plan. */
  MirrorViews views(Plan plan, Account target);

  /** A problem if the store already holds rows where a new entry would write. */
  Optional<Problem> foreignRows(Sink sink);
}
