package dev.sluice.planning.check;

import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Problem;
import dev.sluice.database.store.Servers;
import dev.sluice.file.PipelineFile;
import dev.sluice.planning.source.TableNames;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running pipeline's entries. They change as shards come and go, and as the file's streams are
 * deployed and undeployed. The limits on scans follow the file too. Thread-safe.
 */
public final class Lineup implements Supplier<Pipeline> {
  private static final Logger LOG = LoggerFactory.getLogger(Lineup.class);

  private volatile Pipeline pipeline;
  private String fileVersion = "";

  /** Takes a pipeline that {@link TableNames#resolve} has resolved. */
  public Lineup(Pipeline pipeline) {
    this.pipeline = pipeline;
  }

  @Override
  public Pipeline get() {
    return pipeline;
  }

  /** Looks at the file, and for shards at the source. */
  public synchronized Pipeline refresh(Servers servers) {
    Pipeline before = pipeline;
    Pipeline now = before;
    String version = PipelineFile.version(before.file());
    if (!version.equals(fileVersion)) {
      now = withStreamsOfFile(before, servers);
    } else if (before.tables().stream()
        .anyMatch(entry -> entry.origin() instanceof Origin.Shards)) {
      now = TableNames.resolve(before, servers);
    }
    fileVersion = version;
    pipeline = now;
    return now;
  }

  /** An entry that runs keeps its rules: a half-made edit must not rewrite a table. */
  private static Pipeline withStreamsOfFile(Pipeline running, Servers servers) {
    PipelineFile.Reading reading = PipelineFile.read(running.file());
    Pipeline written = reading.pipeline();
    if (written == null || !reading.problems().isEmpty()) {
      LOG.debug("The file has problems, so its streams stay as they are");
      return running;
    }
    Pipeline resolved = TableNames.resolve(written, servers);
    List<TableEntry> deployed = resolved.tables();
    List<TableEntry> entries = new ArrayList<>(running.tables());
    entries.removeIf(
        entry ->
            (entry.stream() != null || resolved.undeployed().stream().anyMatch(entry::hasTargetOf))
                && deployed.stream().noneMatch(entry::hasTargetOf));
    List<TableEntry> kept = List.copyOf(entries);
    deployed.stream()
        .filter(entry -> entry.stream() != null && kept.stream().noneMatch(entry::hasTargetOf))
        .forEach(entries::add);
    List<Problem> refusals =
        entries.equals(kept)
            ? List.of()
            : Inspection.of(running.withTables(entries), servers).refusals();
    refusals.forEach(
        problem -> LOG.warn("Not deployed: {}", problem.in(running.file().toString())));
    return TableNames.resolve(
        running
            .withScans(written.scans())
            .with(refusals.isEmpty() ? entries : kept, resolved.undeployed()),
        servers);
  }
}
