package dev.sluice.bridge.sequence;

/** Ends a session of the bridge for a reason that the next start deals with. It is no fault. */
public final class StartOver extends RuntimeException {
  private static final long serialVersionUID = 1;

  public StartOver(String reason) {
    super(reason);
  }
}
