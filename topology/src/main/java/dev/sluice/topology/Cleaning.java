package dev.sluice.topology;

import dev.sluice.core.lane.Mark;
import dev.sluice.core.lane.Outcome;
import java.util.List;

/** What came of cleaning a lane record. */
sealed interface Cleaning {
  /** Its place in its lane. */
  Mark mark();

  /** It was cleaned by this plan, with one outcome for each change. */
  record Done(Mark mark, String planId, List<Outcome> outcomes) implements Cleaning {}

  /** It could not be cleaned, and is replayed until it can be or the checkpoint has passed it. */
  record Failed(Mark mark, String reason) implements Cleaning {}
}
