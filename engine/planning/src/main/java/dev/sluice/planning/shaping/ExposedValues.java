package dev.sluice.planning.shaping;

import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Old values that a new plan hides, and that a reconcile may never reach. */
public final class ExposedValues {
  private ExposedValues() {}

  /**
   * The columns to empty in every row. Where deletes are marked, a row that the source loses before
   * the reconcile reaches it would keep its old values.
   */
  public static List<Output> of(@Nullable Plan previous, Plan plan) {
    return previous == null || !plan.marksDeletes()
        ? List.of()
        : MarkedRows.changed(previous, plan).stream()
            .filter(output -> isNewlyHidden(output, previous))
            .toList();
  }

  private static boolean isNewlyHidden(Output output, Plan previous) {
    return output.origin() == Output.Origin.BLANK
        || output.mask() != null
        || (output.origin() == Output.Origin.COMPUTED
            && previous.outputOf(output.source()).filter(Output::copies).isPresent());
  }
}
