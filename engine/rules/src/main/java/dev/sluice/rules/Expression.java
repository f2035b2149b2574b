package dev.sluice.rules;

import dev.sluice.core.schema.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A compiled rule. It is deterministic and safe to share between threads. */
public interface Expression {
  /** A type that holds every value of the expression exactly. */
  ColumnType type();

  /** The positions of the columns that it reads, in order. */
  List<Integer> columnsRead();

  /**
   * The value for a row, in the form that the family of {@link #type} has.
   *
   * @throws RuleFailure where the database would raise an error
   */
  @Nullable Object evaluate(@Nullable Object[] row);

  /**
   * Whether {@code WHERE} would keep the row: TRUE, FALSE, or null for unknown.
   *
   * @throws RuleFailure where the database would raise an error
   */
  @Nullable Boolean test(@Nullable Object[] row);
}
