package dev.sluice.simulation;

/** Ends a simulated process, wherever it is. */
final class Crash extends RuntimeException {
  private static final long serialVersionUID = 1;

  Crash() {
    super("a simulated crash", null, false, false);
  }
}
