package dev.sluice.benchmark.process;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Operations on whole folders. */
public final class Folders {
  private Folders() {}

  /** A temporary folder. When this JVM ends, its children are killed and the folder goes. */
  public static Path scratch() throws IOException {
    Path folder = Files.createTempDirectory("sluice-benchmark");
    Runtime.getRuntime().addShutdownHook(new Thread(() -> clearAway(folder)));
    return folder;
  }

  public static void delete(Path folder) throws IOException {
    if (Files.exists(folder)) {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  /** Replaces a folder with a copy of another. */
  public static void copy(Path from, Path to) throws IOException {
    delete(to);
    for (Path path : MoreFiles.fileTraverser().depthFirstPreOrder(from)) {
      Files.copy(path, to.resolve(from.relativize(path)), StandardCopyOption.COPY_ATTRIBUTES);
    }
  }

  public static double megabytes(Path folder) {
    long bytes = 0;
    for (Path path : MoreFiles.fileTraverser().depthFirstPreOrder(folder)) {
      bytes += path.toFile().length();
    }
    return bytes / 1048576.0;
  }

  private static void clearAway(Path folder) {
    List<ProcessHandle> children = ProcessHandle.current().children().toList();
    ProcessHandle.current().descendants().toList().forEach(ProcessHandle::destroyForcibly);
    children.forEach(child -> child.onExit().completeOnTimeout(child, 10, TimeUnit.SECONDS).join());
    try {
      delete(folder);
    } catch (IOException e) {
      System.err.println(folder + " could not be deleted: " + e);
    }
  }
}
