package dev.sluice.store;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Problem;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A store that holds each row under its key. Its entries need a key, and its rows are written
 * whole. Since it can drift from its mirror, {@code verify}, repair and the audit read it back.
 */
public interface RowStoreType extends StoreType {
  RowFormat format(Layout layout);

  RowStore connect(Layout layout);

  /** Where its server is, as the file has it. At another address, an entry counts as new. */
  default String address(Sink sink) {
    return "";
  }

  /** What the sink's further tables should hold, by the mirror of a plan. */
  default MirrorViews derivedViews(Plan plan, Account target) {
    return new MirrorViews(List.of(), () -> {});
  }

  /**
   * A problem if the store already holds rows where a new entry would write.
   *
   * @param layout absent if the entry cannot be planned yet
   */
  Optional<Problem> foreignRows(Sink sink, @Nullable Layout layout);
}
