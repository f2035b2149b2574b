package dev.sluice.core.position;

import org.jspecify.annotations.Nullable;

/**
 * A place between two transactions, from which the binlog can be read again.
 *
 * @param position the place
 * @param fileIdentity tells the file from one of the same name on another server or after a reset:
 *     its server's id, a dash and the second of its creation; until the file has been opened, empty
 *     or without the second
 * @param gtids the transactions before it, as the server prints them; absent where they are unknown
 */
public record ResumePoint(BinlogPosition position, String fileIdentity, @Nullable String gtids) {
  public ResumePoint(BinlogPosition position, String fileIdentity) {
    this(position, fileIdentity, null);
  }

  public boolean isOfAnotherServerThan(String serverId) {
    return !fileIdentity.isEmpty() && !fileIdentity.startsWith(serverId + "-");
  }

  /** Whether a file is this place's, as far as that is known. */
  public boolean mayBeIn(String identity) {
    return fileIdentity.isEmpty()
        || fileIdentity.equals(identity)
        || (fileIdentity.endsWith("-") && identity.startsWith(fileIdentity));
  }
}
