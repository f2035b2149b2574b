package dev.sluice.proof.compare;

/** Says how fast a scan may go. */
public interface Pace {
  /** For a read that keeps writers waiting, and so must end as soon as it can. */
  Pace UNLIMITED =
      new Pace() {
        @Override
        public int rowsAtOnce() {
          return Integer.MAX_VALUE;
        }

        @Override
        public void rest(long rows, long sourceNanos, long elapsedNanos) {}
      };

  /** The most rows for one read. */
  int rowsAtOnce();

  /** Waits after a read of this many rows, given how long the source and the whole step took. */
  void rest(long rows, long sourceNanos, long elapsedNanos) throws InterruptedException;
}
