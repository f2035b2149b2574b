package dev.sluice.binlog.parse;

import dev.sluice.binlog.FeedException;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.position.ResumePoint;

/**
 * The place that a dump has reached. Canal's own is not used: it takes the file name from MariaDB's
 * checkpoint events, which name older files, and wraps at 4 GB.
 */
final class FileCursor {
  private static final long FIRST_EVENT = 4;
  private static final long LARGEST_REQUEST = 0xFFFFFFFFL;

  private final ResumePoint from;
  private String file;
  private long offset;
  private String identity = "";
  private boolean opened;

  FileCursor(ResumePoint from) {
    this.from = from;
    this.file = from.position().file();
    this.offset = dumpStart().offset();
  }

  /** A request has 32 bits for the offset, so a later place is reached from the file's start. */
  BinlogPosition dumpStart() {
    BinlogPosition wanted = from.position();
    return wanted.offset() > LARGEST_REQUEST
        ? new BinlogPosition(wanted.file(), FIRST_EVENT)
        : wanted;
  }

  /** The source names each file when it leaves the one before, and again when it opens it. */
  void rotate(String next) {
    if (!opened || (identity.isEmpty() && next.equals(file))) {
      return;
    }
    BinlogPosition start = new BinlogPosition(next, FIRST_EVENT);
    if (position().reached(start) || !position().reached(from.position())) {
      throw lost("The binlog went from " + position() + " to " + next);
    }
    file = next;
    offset = FIRST_EVENT;
    identity = "";
  }

  /** Takes the identity from a file's format description. */
  void identify(long serverId, long createdSeconds) {
    identity = serverId + "-" + createdSeconds;
    if (!opened && !from.mayBeIn(identity)) {
      throw lost("The binlog file " + file + " is not the one that was read before");
    }
    opened = true;
  }

  /** Moves to an event's end, of which its header has the low 32 bits. */
  void advance(long endOffset) {
    int distance = (int) (endOffset - offset);
    if (endOffset != 0 && distance > 0) {
      offset += distance;
    }
  }

  boolean opened() {
    return opened;
  }

  /** Whether the event just passed ends no later than the place to start from. */
  boolean beforeStart() {
    return from.position().offset() > LARGEST_REQUEST && from.position().reached(position());
  }

  BinlogPosition position() {
    return new BinlogPosition(file, offset);
  }

  ResumePoint point(GtidCursor gtids) {
    BinlogPosition place = beforeStart() ? from.position() : position();
    return new ResumePoint(place, identity, gtids.upTo(place));
  }

  private static FeedException lost(String finding) {
    return new FeedException(
        FeedException.Kind.HISTORY_LOST,
        finding + ": it was reset, or another server answers at this address.",
        null);
  }
}
