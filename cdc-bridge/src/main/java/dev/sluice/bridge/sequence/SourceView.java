package dev.sluice.bridge.sequence;

import dev.sluice.core.position.BinlogPosition;
import dev.sluice.database.Session;
import dev.sluice.database.source.Visibility;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps reads of the source from being older than what the binlog has already shown. */
final class SourceView {
  private final Visibility visibility;
  private final Set<String> xids = new HashSet<>();
  private @Nullable BinlogPosition awaited;

  SourceView(Session source, BinlogPosition start) {
    this.visibility = new Visibility(source);
    this.awaited = start;
  }

  void shown(BinlogPosition at) {
    awaited = at;
  }

  void xaCommitted(String xid) {
    // Commits are in the binlog's order, so only the latest can still be under way.
    if (xids.size() > 1_000) {
      xids.clear();
    }
    xids.add(xid);
  }

  void awaitVisible() throws InterruptedException {
    if (awaited != null) {
      visibility.await(awaited, xids);
      awaited = null;
      xids.clear();
    }
  }
}
