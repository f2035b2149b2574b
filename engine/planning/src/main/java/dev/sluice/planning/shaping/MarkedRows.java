package dev.sluice.planning.shaping;

import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.SeenDdl;
import dev.sluice.core.schema.Column;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rows that are marked as deleted. The source no longer has them, so new rules cannot clean
 * them.
 */
public final class MarkedRows {
  private MarkedRows() {}

  /**
   * The columns in which they must lose their values, since those may be what the new plan hides.
   */
  public static List<Output> outdated(@Nullable Plan previous, Plan plan) {
    return previous == null || !previous.marksDeletes() || !plan.marksDeletes()
        ? List.of()
        : changed(previous, plan);
  }

  /** The columns whose old values the new plan would not write. */
  static List<Output> changed(Plan previous, Plan plan) {
    return plan.outputs().stream()
        .filter(output -> output.origin() != Output.Origin.OWN && output.stored().nullable())
        .filter(
            output ->
                previous
                    .output(output.name())
                    .or(() -> previous.outputOf(output.source()))
                    .map(old -> !isAsGood(old, previous, output, plan))
                    .orElse(
                        Column.indexOf(previous.target().columns(), output.name()) >= 0
                            || !output.copies()))
        .toList();
  }

  private static boolean isAsGood(Output old, Plan previous, Output output, Plan plan) {
    if (old.origin() == Output.Origin.BLANK || output.origin() == Output.Origin.BLANK) {
      return old.origin() == Output.Origin.BLANK;
    }
    if (output.copies() && old.source().equalsIgnoreCase(output.source())) {
      return true;
    }
    return SeenDdl.treatment(old.source(), previous.rules())
            .equals(SeenDdl.treatment(output.source(), plan.rules()))
        && (output.mask() == null
            || Objects.equals(
                previous.facts().get(Plan.MASK_KEY), plan.facts().get(Plan.MASK_KEY)));
  }
}
