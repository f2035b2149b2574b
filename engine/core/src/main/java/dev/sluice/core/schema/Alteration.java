package dev.sluice.core.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one statement did to a table, when its form is known to keep every row, and every value of
 * the columns that it does not name.
 *
 * @param steps its changes to columns, in order; none if it only concerns indexes or options
 */
public record Alteration(List<Step> steps) {
  public static final Alteration NO_COLUMNS = new Alteration(List.of());

  /** What happens to a column. */
  public enum Kind {
    /** It is new, and NULL in every row. */
    ADD_EMPTY,
    /** It is new, and rows may have values in it. */
    ADD_FILLED,
    MODIFY,
    DROP
  }

  /**
   * One change to a column. Names are in lower case.
   *
   * @param after the column that it then follows, or nothing for the first place; absent if
   *     unstated
   * @param varchar for a MODIFY to VARCHAR, the rest of its definition
   * @param length the length of that VARCHAR
   */
  public record Step(
      Kind kind, String column, @Nullable String after, @Nullable String varchar, int length) {
    public Step(Kind kind, String column, @Nullable String after) {
      this(kind, column, after, null, 0);
    }

    /** Whether it does nothing but repeat an earlier MODIFY with at least the same length. */
    public boolean widens(Step earlier) {
      return varchar != null && varchar.equals(earlier.varchar) && length >= earlier.length;
    }
  }
}
