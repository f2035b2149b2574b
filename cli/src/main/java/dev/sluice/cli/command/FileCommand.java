package dev.sluice.cli.command;

import dev.sluice.core.file.PipelineFile;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.planning.Planner;
import dev.sluice.planning.Proposal;
import dev.sluice.planning.Servers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/** A command whose first argument is a pipeline file. */
public abstract class FileCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "FILE", description = "The pipeline file.")
  private Path file = Path.of("");

  public Path file() {
    return file;
  }

  /** Plans the entries whose rows can be read by key, and says why the others are left out. */
  static List<Proposal> comparable(Pipeline pipeline, @Nullable String table, Servers servers) {
    Planner planner = new Planner(pipeline, servers.source(), servers.store());
    List<TableEntry> entries = new ArrayList<>();
    for (TableEntry entry : pipeline.entries(table)) {
      planner
          .whyIncomparable(entry)
          .ifPresentOrElse(
              why -> System.err.println(entry.name() + " is left out. " + why),
              () -> entries.add(entry));
    }
    return planner.proposeAll(entries);
  }

  /** Refuses a file that has any problem. */
  protected Pipeline pipeline() {
    return PipelineFile.read(file).orRefuse();
  }
}
