package dev.sluice.file;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.function.Function;

/**
 * Edits to a pipeline file, made on a copy beside it, which takes its place only if it is sound.
 */
public final class FileChange implements AutoCloseable {
  private final Path file;
  private final Path draft;

  public FileChange(Path file) throws IOException {
    this.file = file.toRealPath();
    if (!Files.isWritable(this.file) || !Files.isWritable(requireNonNull(this.file.getParent()))) {
      throw new Refusal("You may not write " + file + ", or its folder.", "Run this as its owner.");
    }
    this.draft = Files.createTempFile(this.file.getParent(), "." + this.file.getFileName(), "");
    Files.copy(
        this.file, draft, StandardCopyOption.COPY_ATTRIBUTES, StandardCopyOption.REPLACE_EXISTING);
  }

  /**
   * Replaces the copy by the text that is made from it, and returns the pipeline that it describes.
   *
   * @throws Refusal if the edited copy has a problem; it gives no line numbers, since the copy is
   *     never saved
   */
  @CanIgnoreReturnValue
  public Pipeline edit(Function<Path, String> edit) throws IOException {
    Files.writeString(draft, edit.apply(draft));
    PipelineFile.Reading reading = PipelineFile.read(draft);
    refuse(reading.problems());
    return reading.orRefuse();
  }

  public static void refuse(List<Problem> problems) {
    if (!problems.isEmpty()) {
      throw new Refusal(
          problems.stream()
              .map(problem -> new Problem(0, problem.cause(), problem.remedy()))
              .toList());
    }
  }

  public void commit() throws IOException {
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(draft);
  }
}
