package dev.sluice.bridge.sequence;

import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.position.ResumePoint;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps reads of the source from being older than what the binlog has already shown. */
final class SourceView {
  private final Source source;
  private final Set<String> xids = new HashSet<>();
  private @Nullable BinlogPosition awaited;
  private @Nullable String awaitedGtids;

  SourceView(Source source, ResumePoint start) {
    this.source = source;
    this.awaited = start.position();
    this.awaitedGtids = start.gtids();
  }

  void shown(BinlogPosition at, @Nullable String gtids) {
    awaited = at;
    awaitedGtids = gtids;
  }

  /** The end of a transaction tells the GTIDs that its events did not. */
  void reached(ResumePoint boundary) {
    if (awaitedGtids == null) {
      awaitedGtids = boundary.gtids();
    }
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
      source.awaitVisible(awaited, awaitedGtids, xids);
      awaited = null;
      xids.clear();
    }
  }
}
