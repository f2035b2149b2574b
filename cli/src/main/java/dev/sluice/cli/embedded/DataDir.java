package dev.sluice.cli.embedded;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.core.problem.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A pipeline's folder of state: private to its owner, and used by one process at a time. */
public final class DataDir implements AutoCloseable {
  private static final int FORMAT = 1;
  private static final String FORMAT_FILE = "format-version";
  private static final String LOCK_FILE = "sluice.lock";
  private static final long LEAST_FREE_BYTES = 8 << 20;
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /**
   * Closing any channel on a file frees this process's lock on it, so no lock file is opened twice.
   */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path path;
  private final FileChannel lock;

  private DataDir(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  /** Takes a folder, creating it if need be. Waits a little for a process that is just ending. */
  public static DataDir lock(Path folder) {
    try {
      Path path =
          (Files.isDirectory(folder) ? folder : Files.createDirectories(folder)).toRealPath();
      requireOurs(path);
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
      if (HELD.contains(path)) {
        throw inUse(path);
      }
      DataDir dataDir = new DataDir(path, FileChannel.open(path.resolve(LOCK_FILE), CREATE, WRITE));
      try {
        dataDir.acquire();
        dataDir.prepare();
        return dataDir;
      } catch (IOException | RuntimeException e) {
        dataDir.close();
        throw e;
      }
    } catch (IOException e) {
      throw new Refusal(
          "The data-dir " + folder + " cannot be used (" + e + ").",
          "Name a folder that you own, on a disk with free space.");
    }
  }

  /** Whether some process, this one included, holds a folder. */
  public static boolean isLocked(Path folder) {
    try {
      if (HELD.contains(folder.toRealPath())) {
        return true;
      }
      try (FileChannel probe = FileChannel.open(folder.resolve(LOCK_FILE), READ)) {
        return probe.tryLock(0, Long.MAX_VALUE, true) == null;
      }
    } catch (NoSuchFileException e) {
      return false;
    } catch (IOException e) {
      throw new Refusal(
          "The data-dir " + folder + " cannot be read.", "Run this as the user who owns it.");
    }
  }

  /**
   * Whether a folder is on this machine, on a disk with too little room for the broker to start.
   */
  public static boolean isFull(Path folder) {
    return Files.isDirectory(folder) && folder.toFile().getUsableSpace() < LEAST_FREE_BYTES;
  }

  public Path path() {
    return path;
  }

  /** A folder that is empty whenever a process takes the lock. */
  public Path tmp() {
    return tmpOf(path);
  }

  static Path tmpOf(Path folder) {
    return folder.resolve("tmp");
  }

  /** The lock file goes last, since it marks the folder as Sluice's. A mount's own folder stays. */
  public void empty() throws IOException {
    for (Path entry : MoreFiles.listFiles(path)) {
      if (!entry.endsWith(LOCK_FILE) && !entry.endsWith("lost+found")) {
        MoreFiles.deleteRecursively(entry, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    }
    Files.delete(path.resolve(LOCK_FILE));
  }

  @Override
  public void close() {
    try {
      lock.close();
      HELD.remove(path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The lock file is the first that Sluice writes, so it marks a folder as Sluice's. */
  private static void requireOurs(Path path) throws IOException {
    try (Stream<Path> entries = Files.list(path)) {
      if (entries.anyMatch(entry -> !entry.endsWith("lost+found"))
          && !Files.exists(path.resolve(LOCK_FILE))
          && !Files.exists(path.resolve(FORMAT_FILE))) {
        throw new Refusal(
            "The data-dir " + path + " holds files that are not Sluice's.",
            "Name an empty folder, or a new one.");
      }
    }
  }

  private void acquire() throws IOException {
    long start = System.nanoTime();
    while (lock.tryLock() == null) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw inUse(path);
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
    }
    HELD.add(path);
  }

  private void prepare() throws IOException {
    Path formatFile = path.resolve(FORMAT_FILE);
    String format = Files.exists(formatFile) ? Files.readString(formatFile).strip() : "";
    if (format.isEmpty()) {
      Files.writeString(formatFile, FORMAT + "\n");
    } else if (!format.equals(Integer.toString(FORMAT))) {
      throw new Refusal(
          "The data-dir " + path + " was written by a newer Sluice.",
          "Run that version, or name a new data-dir.");
    }
    MoreFiles.deleteDirectoryContents(
        Files.createDirectories(tmp()), RecursiveDeleteOption.ALLOW_INSECURE);
  }

  private static Refusal inUse(Path path) {
    return new Refusal(
        "Another Sluice is running on the data-dir " + path + ".",
        "Stop it, or give this pipeline a data-dir of its own.");
  }
}
