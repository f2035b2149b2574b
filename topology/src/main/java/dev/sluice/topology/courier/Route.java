package dev.sluice.topology.courier;

/** A courier's open way to one sink. After any exception it is closed. */
interface Route extends AutoCloseable {
  /** Ends a route that has become outdated. Nothing is wrong, and another is opened at once. */
  final class Outdated extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** Does the next piece of work, and returns false if there was none. */
  boolean advance() throws InterruptedException;

  @Override
  void close();
}
