package dev.sluice.binlog;

import org.jspecify.annotations.Nullable;

/** A broken feed. The message names the cause and the remedy, and holds no secret. */
public final class FeedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What the bridge can do about it. */
  public enum Kind {
    /** The source or Canal is away; open the feed again later. */
    UNAVAILABLE,
    /** A password, a grant or a setting is wrong. */
    REFUSED,
    /** The place to resume from was purged or reset, or belongs to another server. */
    HISTORY_LOST
  }

  private final Kind kind;

  public FeedException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
