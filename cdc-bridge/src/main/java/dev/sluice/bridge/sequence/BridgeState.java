package dev.sluice.bridge.sequence;

import dev.sluice.core.lane.Mark;
import dev.sluice.core.position.ResumePoint;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where the bridge stands. It is committed with every record. The GTIDs and the target are absent
 * where there are no GTIDs.
 *
 * @param marks each lane's last record
 * @param resume the last transaction end read; a transaction cut by a crash is published again
 * @param usedGtids the transactions up to the last one that concerned a table
 * @param readGtids the transactions that the last read of a source table may have seen
 * @param target the target server, when the session began
 * @param commits counts the bridge's Kafka transactions
 * @param spreadsText whether the records so far may have text keys in any lane, and not in one
 */
public record BridgeState(
    List<Mark> marks,
    ResumePoint resume,
    @Nullable String usedGtids,
    @Nullable String readGtids,
    @Nullable TargetServer target,
    long commits,
    boolean spreadsText) {
  public static final String KEY = "stream";

  /** A server's id, and the transactions that it had applied. */
  public record TargetServer(String serverId, String gtids) {}

  /** At the start of an epoch. */
  public BridgeState(List<Mark> marks, ResumePoint resume, @Nullable TargetServer target) {
    this(marks, resume, null, null, target, 0, true);
  }

  /** The sets of transactions that a server must have to go on without a scan. */
  public List<String> needed() {
    return Stream.of(usedGtids == null ? resume.gtids() : usedGtids, readGtids)
        .filter(Objects::nonNull)
        .toList();
  }

  public BridgeState at(ResumePoint point) {
    return new BridgeState(marks, point, usedGtids, readGtids, target, commits, spreadsText);
  }

  public BridgeState on(List<Mark> newMarks, @Nullable TargetServer server) {
    return new BridgeState(newMarks, resume, usedGtids, readGtids, server, commits, spreadsText);
  }

  /** A key may change its lane only when no record waits in any. */
  public BridgeState spreadingTextIf(boolean allApplied) {
    return new BridgeState(
        marks, resume, usedGtids, readGtids, target, commits, spreadsText || allApplied);
  }
}
