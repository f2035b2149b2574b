package dev.sluice.store;

import java.util.List;

/** An open connection to a sink. One thread uses it. After any exception it is closed. */
public interface SinkWriter extends AutoCloseable {
  /**
   * Returns once these parcels are stored for good, in their order. After a crash the last ones
   * come again, with the same ids and deltas.
   */
  void deliver(List<Parcel> parcels) throws InterruptedException;

  @Override
  void close();
}
