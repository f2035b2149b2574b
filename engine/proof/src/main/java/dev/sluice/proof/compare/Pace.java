package dev.sluice.proof.compare;

/** Says how fast a scan may go. */
public interface Pace {
  /** The most rows for one read. */
  int rowsAtOnce();

  /** Waits after a read of this many rows, given how long the source and the whole step took. */
  void rest(long rows, long sourceNanos, long elapsedNanos) throws InterruptedException;
}
