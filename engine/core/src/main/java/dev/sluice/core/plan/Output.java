package dev.sluice.core.plan;

import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;

/**
 * A target column that Sluice writes.
 *
 * @param origin where its value comes from
 * @param produced the type of that value
 * @param stored the target's column, with the character set in which text is sent and read back
 */
public record Output(Origin origin, ColumnType produced, Column stored) {
  /** Where an output's value comes from. */
  public enum Origin {
    /** The source column of the same name. */
    COPIED,
    /** The {@code set} rule of the same name. */
    COMPUTED,
    /** Always NULL: the target has the column, and the rules omit it or no longer give it. */
    BLANK
  }

  public String name() {
    return stored.name();
  }
}
