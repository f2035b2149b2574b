package dev.sluice.views.run;

/** Takes a view's changed keys to a sink, inside its writer's transaction. */
public interface Relay {
  /** False while the sink is down or far behind. Its changes then wait as keys. */
  boolean isReady();

  /** Takes the FROM clause for the queued rows, whose key is in the columns c0, c1 and so on. */
  void send(String rows);
}
