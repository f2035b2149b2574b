package dev.sluice.topology;

import dev.sluice.core.lane.Change;
import dev.sluice.core.lane.Deferral;
import dev.sluice.core.lane.LaneRecord;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.lane.MessageRange;
import dev.sluice.core.lane.Outcome;
import dev.sluice.planning.cleaning.Cleaner;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What came of cleaning a lane record. */
public sealed interface Cleaning {
  /** Its place in its lane. */
  Mark mark();

  /** Cleans a record by its plan's rules. */
  static Done of(LaneRecord record, Cleaner cleaner) {
    List<Change> changes = record.changes(cleaner.plan());
    List<Outcome> outcomes = new ArrayList<>(changes.size());
    for (Change change : changes) {
      outcomes.add(cleaner.clean(change));
    }
    return new Done(
        record.mark(),
        record.planId(),
        outcomes,
        record.messages().orElse(null),
        record.deferral().orElse(null),
        null);
  }

  /** For a record that no worker here can clean, so that its table must stop and no other. */
  static Done faulty(LaneRecord record, String fault) {
    return new Done(record.mark(), record.planId(), new ArrayList<>(), null, null, fault);
  }

  /**
   * It was cleaned by this plan, with one outcome for each change. Only a JSON topic's record has
   * messages.
   */
  record Done(
      Mark mark,
      String planId,
      List<Outcome> outcomes,
      @Nullable MessageRange messages,
      @Nullable Deferral deferral,
      @Nullable String fault)
      implements Cleaning {}

  /** It could not be cleaned, and is replayed until it can be or the checkpoint has passed it. */
  record Failed(Mark mark, String reason) implements Cleaning {}
}
