package dev.sluice.planning;

import dev.sluice.core.pipeline.MaskKey;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Admission;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.planning.cleaning.Cleaner;
import dev.sluice.planning.shaping.ExposedValues;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A plan, and what stands between it and the target as it is.
 *
 * @param plan the plan, for the target as the statements will leave it
 * @param statements the DDL that the target needs first
 * @param present the target as it is, unless it is missing
 * @param previous the plan that the target was last shaped for
 * @param admission which of the source's columns the plan takes
 * @param maskKey the key of the plan's masks
 */
public record Proposal(
    Plan plan,
    List<String> statements,
    @Nullable TableSchema present,
    @Nullable Plan previous,
    Admission admission,
    @Nullable MaskKey maskKey) {
  public Cleaner cleaner() {
    return new Cleaner(plan, maskKey);
  }

  /**
   * The columns of the entry's target that are emptied in every row before the plan takes effect.
   */
  public List<Output> emptied(TableEntry entry) {
    return present == null ? List.of() : ExposedValues.of(entry, previous, plan);
  }
}
