package dev.sluice.bridge.sequence;

import dev.sluice.core.pipeline.Retention;
import java.io.File;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The disk under the embedded broker. While it is low, changes wait in the binlog. Thread-safe. */
public final class Disk {
  /** For a Kafka that is someone else's to watch. */
  public static final Disk ELSEWHERE = new Disk(null);

  /** Room for the largest record, and for all else that the broker writes. */
  private static final long RESERVE = 128 << 20;

  private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private final @Nullable File folder;
  private final long totalBytes;
  private volatile boolean low;
  private volatile long lookedAtNanos = System.nanoTime() - LOOK_NANOS;

  private Disk(@Nullable File folder) {
    this.folder = folder;
    this.totalBytes = folder == null ? Long.MAX_VALUE : folder.getTotalSpace();
  }

  public static Disk under(Path dataDir) {
    return new Disk(dataDir.toFile());
  }

  /** Applied records get at most a quarter of a small disk. */
  public Retention fit(Retention retention) {
    return retention.atMost(totalBytes / 4);
  }

  public boolean isLow() {
    if (folder != null && System.nanoTime() - lookedAtNanos >= LOOK_NANOS) {
      low = folder.getUsableSpace() < Math.min(RESERVE, totalBytes * 2 / 5);
      lookedAtNanos = System.nanoTime();
    }
    return low;
  }

  public void awaitRoom() throws InterruptedException {
    while (isLow()) {
      Thread.sleep(50);
    }
  }

  /** What to tell the user while it is low. */
  public String trouble() {
    return "The disk under "
        + folder
        + " is nearly full, so changes wait in the binlog. They flow again once applied records have left it, or you free some space.";
  }
}
