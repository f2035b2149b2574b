package dev.sluice.log;

import dev.sluice.core.problem.Refusal;
import dev.sluice.store.Parcel;
import dev.sluice.store.SinkWriter;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/**
 * Writes JSON lines to the process's own standard output. If its reader has gone, the changes wait.
 */
final class PipeSink implements SinkWriter {
  /** A pipe takes this much in one piece, so a kill cuts no line that is shorter. */
  private static final int WHOLE_BYTES = 4_096;

  /** {@code System.out} would hide a failed write. */
  private static final OutputStream OUT = new FileOutputStream(FileDescriptor.out);

  @Override
  public void deliver(List<Parcel> parcels) {
    synchronized (OUT) {
      try {
        JsonLines.write(parcels, new BufferedOutputStream(OUT, WHOLE_BYTES));
      } catch (IOException e) {
        throw new Refusal(
            "Standard output takes no more (" + e.getMessage() + ").",
            "Start Sluice again, with a reader on it.");
      }
    }
  }

  @Override
  public void close() {}
}
