package dev.sluice.bridge.sequence;

import dev.sluice.core.lane.Mark;
import dev.sluice.core.position.ResumePoint;
import java.util.List;

/**
 * Where the bridge stands. It is committed with every record.
 *
 * @param marks each lane's last record
 * @param resume the last transaction end read; a transaction cut by a crash is published again
 */
public record StreamState(List<Mark> marks, ResumePoint resume) {
  public static final String KEY = "stream";
}
