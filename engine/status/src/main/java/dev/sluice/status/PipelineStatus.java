package dev.sluice.status;

import dev.sluice.core.pipeline.Edition;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.report.BridgeReport;
import dev.sluice.database.store.Store;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's state, from the sluice database alone, so that it can be read from any machine.
 *
 * @param pipeline its name
 * @param running whether a bridge holds it
 * @param healthy whether it is running, with no trouble and no table stopped or wrong
 * @param trouble what keeps changes from flowing, or nothing
 * @param lastError the latest fault, unless it is over and another stands; or nothing
 * @param lagSeconds the age of the oldest source change that is not in the target
 * @param recordsBehind how many lane records wait for the topology
 * @param tables one for each entry of the file
 * @param notes what the user should know of the source, though changes flow
 */
public record PipelineStatus(
    String pipeline,
    boolean running,
    boolean healthy,
    String trouble,
    String lastError,
    long lagSeconds,
    long recordsBehind,
    List<Table> tables,
    List<String> notes) {
  private static final int HUNG_SECONDS = 5;
  private static final BridgeReport NEVER_RAN = BridgeReport.of("");

  /**
   * One table. The counts are of changes, so a row that is updated counts again.
   *
   * @param target its name
   * @param state what it is doing
   * @param detail why it is stopped, or how far it is
   * @param lagSeconds the age of the oldest source change that is not in this table
   * @param kept changes that were written
   * @param dropped changes that each rule dropped
   * @param deleted rows that left the source
   * @param rejects rows that are refused at present
   * @param provable false for a topic, and for rows without a key that go to a sink
   * @param provedAt when it was last proved right
   * @param auditRepairs how many rows the audit has had to mend
   * @param wrongRows how many rows verify has found wrong, until the table is mended
   * @param unapplied the rules of its patterns whose columns it lacks, as in {@code keep live}
   * @param heldBack the source's columns that wait to be admitted
   * @param notices what to do about those, and about columns that an earlier release left behind
   */
  public record Table(
      String target,
      String state,
      String detail,
      long lagSeconds,
      long kept,
      Map<String, Long> dropped,
      long deleted,
      long rejects,
      boolean provable,
      @Nullable String provedAt,
      long auditRepairs,
      long wrongRows,
      List<String> unapplied,
      List<String> heldBack,
      List<String> notices) {

    /** A table that was paused is as someone wants it, and needs none. */
    public boolean needsAttention() {
      return isDown() || wrongRows > 0;
    }

    public boolean isDown() {
      return state.equals("stopped") || state.equals("not running");
    }
  }

  /** The status of a pipeline whose target cannot be read. */
  public static PipelineStatus unknown(Pipeline pipeline, String why) {
    return new PipelineStatus(pipeline.name(), false, false, why, "", 0, 0, List.of(), List.of());
  }

  public PipelineStatus withTrouble(String cause) {
    return new PipelineStatus(
        pipeline, running, false, cause, "", lagSeconds, recordsBehind, tables, notes);
  }

  public static PipelineStatus read(Pipeline pipeline, Store store) {
    if (!store.hasSchema()) {
      return unknown(pipeline, "");
    }
    boolean running = store.bridges().running(pipeline.name());
    BridgeReport report = store.bridges().report(pipeline.name()).orElse(NEVER_RAN);
    List<Table> tables =
        new TableStatuses(store, running ? report : NEVER_RAN).of(pipeline.running());
    String trouble = running ? trouble(pipeline, report, store) : "";
    boolean healthy =
        running && trouble.isEmpty() && tables.stream().noneMatch(Table::needsAttention);
    boolean stands =
        Stream.concat(Stream.of(trouble), tables.stream().filter(Table::isDown).map(Table::detail))
            .anyMatch(cause -> !cause.isEmpty() && report.lastError().endsWith(cause));
    return new PipelineStatus(
        pipeline.name(),
        running,
        healthy,
        trouble,
        healthy || stands || !running ? report.lastError() : "",
        report.lagSeconds(),
        report.recordsBehind(),
        tables,
        running ? report.notes() : List.of());
  }

  /** As {@link #read(Pipeline, Store)}, with a note if a file is not the one that runs. */
  public static PipelineStatus read(Pipeline pipeline, Pipeline file, Store store) {
    PipelineStatus status = read(pipeline, store);
    Optional<String> difference =
        status.running
            ? store
                .bridges()
                .report(pipeline.name())
                .map(BridgeReport::edition)
                .flatMap(Edition.of(file)::describeAgainst)
            : Optional.empty();
    return new PipelineStatus(
        status.pipeline,
        status.running,
        status.healthy,
        status.trouble,
        status.lastError,
        status.lagSeconds,
        status.recordsBehind,
        status.tables,
        Stream.concat(difference.stream(), status.notes.stream()).toList());
  }

  /** A process that hangs keeps its lock for a while, and its last report with it. */
  private static String trouble(Pipeline pipeline, BridgeReport report, Store store) {
    return store.bridges().silentSeconds(pipeline.name()) > HUNG_SECONDS
        ? "The bridge has stopped reporting. Check that its process is not suspended or out of memory."
        : report.trouble();
  }
}
