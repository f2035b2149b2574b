package dev.sluice.bridge.work;

/** A job that runs on its own thread until it is interrupted. A failure ends the whole session. */
@FunctionalInterface
public interface Worker {
  void run() throws InterruptedException;
}
