package dev.sluice.planning.shaping;

import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Old values that a new plan hides, and that a reconcile may never reach. */
public final class ExposedValues {
  private ExposedValues() {}

  /**
   * The columns to empty in every row. Where deletes are marked, a row that the source loses before
   * the reconcile reaches it would keep its old values. A topic has no reconcile, so only its omits
   * and masks apply to the past. A sink would be sent its mirror's raw values once more, as the
   * rows were.
   */
  public static List<Output> of(TableEntry entry, @Nullable Plan previous, Plan plan) {
    if (previous == null) {
      return List.of();
    }
    List<Output> changed = MarkedRows.changed(previous, plan);
    if (entry.readsTopic()) {
      return changed.stream()
          .filter(output -> output.origin() == Output.Origin.BLANK || hasNewMask(output, previous))
          .toList();
    }
    return plan.marksDeletes()
        ? changed.stream().filter(output -> isNewlyHidden(output, previous)).toList()
        : changed.stream()
            .filter(output -> entry.sink() != null && hasNewMask(output, previous))
            .toList();
  }

  /** A value under another key is still masked, and a key that was mistyped must not wipe it. */
  private static boolean hasNewMask(Output output, Plan previous) {
    return output.mask() != null
        && previous.outputOf(output.source()).filter(old -> old.mask() == output.mask()).isEmpty();
  }

  private static boolean isNewlyHidden(Output output, Plan previous) {
    return output.origin() == Output.Origin.BLANK
        || output.mask() != null
        || (output.origin() == Output.Origin.COMPUTED
            && previous.outputOf(output.source()).filter(Output::copies).isPresent());
  }
}
