package dev.sluice.cli.command;

import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.file.PipelineFile;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Parameters;

/** A command whose first argument is a pipeline file. */
public abstract class FileCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "FILE", description = "The pipeline file.")
  private Path file = Path.of("");

  public Path file() {
    return file;
  }

  /** Refuses a file that has any problem. */
  protected Pipeline pipeline() {
    return PipelineFile.read(file).orRefuse();
  }
}
