package dev.sluice.store;

import java.util.List;

/** Views of some of a sink's tables, and the end of the connection that they read through. */
public record MirrorViews(List<MirrorView> all, Runnable disconnect) implements AutoCloseable {
  @Override
  public void close() {
    disconnect.run();
  }
}
