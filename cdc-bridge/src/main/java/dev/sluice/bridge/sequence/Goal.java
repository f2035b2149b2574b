package dev.sluice.bridge.sequence;

import dev.sluice.core.position.BinlogPosition;
import dev.sluice.database.Session;
import dev.sluice.database.source.BinlogStatus;

/** The end of the source's binlog at one moment, which the bridge will read up to. */
public record Goal(BinlogPosition position, long setAtNanos) {
  public static Goal endOf(Session source) {
    return new Goal(BinlogStatus.read(source).end(), System.nanoTime());
  }
}
