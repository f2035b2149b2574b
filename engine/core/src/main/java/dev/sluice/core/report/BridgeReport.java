package dev.sluice.core.report;

import dev.sluice.core.pipeline.Edition;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The bridge's view of the pipeline.
 *
 * @param trouble what keeps changes from flowing right now, or nothing
 * @param lastError the latest fault, mended or not, with its time, or nothing
 * @param lagSeconds the age of the oldest source change that is not in the target
 * @param sharedLagSeconds the same, without the changes that single tables have set aside
 * @param recordsBehind how many lane records wait for the topology
 * @param tables each table's state
 * @param notes what the user should know of the source, though changes flow
 * @param edition the file as it runs; absent in format 1, and until the bridge has started
 */
public record BridgeReport(
    String trouble,
    String lastError,
    long lagSeconds,
    long sharedLagSeconds,
    long recordsBehind,
    List<TableReport> tables,
    List<String> notes,
    @Nullable Edition edition) {
  /** Format 1 has no notes. */
  public BridgeReport {
    notes = Objects.requireNonNullElse(notes, List.of());
  }

  public static BridgeReport of(String trouble) {
    return new BridgeReport(trouble, "", 0, 0, 0, List.of(), List.of(), null);
  }

  public Optional<TableReport> table(String target) {
    return tables.stream().filter(table -> table.target().equals(target)).findFirst();
  }
}
