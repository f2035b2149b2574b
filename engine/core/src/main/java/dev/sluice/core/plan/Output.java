package dev.sluice.core.plan;

import dev.sluice.core.pipeline.Mask;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import org.jspecify.annotations.Nullable;

/**
 * A target column that Sluice writes.
 *
 * @param origin where its value comes from
 * @param produced the type of that value, after any mask
 * @param stored the target's column, with the character set in which text is sent and read back
 * @param renamedFrom the name that the source or a rule gives it, if that is another
 * @param mask absent where the value is written as it is
 */
public record Output(
    Origin origin,
    ColumnType produced,
    Column stored,
    @Nullable String renamedFrom,
    @Nullable Mask mask) {
  /** Where an output's value comes from. */
  public enum Origin {
    /** The source's column. */
    COPIED,
    /** A {@code set} rule. */
    COMPUTED,
    /** Always NULL: the target has the column, and the rules omit it or no longer give it. */
    BLANK,
    /** Sluice itself: it is one of the {@link OwnColumns}. */
    OWN
  }

  public Output(Origin origin, ColumnType produced, Column stored) {
    this(origin, produced, stored, null, null);
  }

  /** Its name in the target. */
  public String name() {
    return stored.name();
  }

  /** Its name in the source and in the rules. */
  public String source() {
    return renamedFrom == null ? name() : renamedFrom;
  }

  /** Whether it holds a source column's values as they are. */
  public boolean copies() {
    return origin == Origin.COPIED && mask == null;
  }
}
