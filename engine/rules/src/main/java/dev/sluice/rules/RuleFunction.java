package dev.sluice.rules;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function of your own for the rule language, which {@link java.util.ServiceLoader} finds in the
 * jars of the folder {@code SLUICE_FUNCTIONS}.
 *
 * <p>The same arguments must always give the same result, on every machine: a row is cleaned again
 * on each replay and by each proof. One instance serves many threads.
 */
public interface RuleFunction {
  /** The type of an argument or a result, and the class of its values. */
  enum ValueType {
    /** {@link String}. */
    TEXT,
    /** {@code byte[]}. */
    BYTES,
    /** {@link Boolean}. */
    BOOLEAN,
    /** {@link Long}. */
    INTEGER,
    /** {@link java.math.BigDecimal}, with at most 35 digits before the point and 30 after it. */
    DECIMAL,
    /** {@link Double}. */
    DOUBLE,
    /** {@link java.time.LocalDate}. */
    DATE,
    /** {@link java.time.LocalDateTime} in the source's zone, to the microsecond. */
    DATETIME
  }

  /** What rules call it, in any letter case: ASCII letters, digits and {@code _}. */
  String name();

  List<ValueType> parameters();

  ValueType result();

  /** Raise it with each change, so that a Storm worker with the older jar waits for the new one. */
  default int version() {
    return 1;
  }

  /**
   * The result for one row, or null for NULL. No argument is NULL: such a call gives NULL by
   * itself.
   *
   * @throws Exception to make the row a reject. Only a {@link RuleFailure}'s message is shown,
   *     since another's may hold the row's values.
   */
  @Nullable Object apply(List<Object> arguments) throws Exception;
}
