package dev.sluice.core.schema;

/** Column types whose values have one form in Java. SQL NULL is {@code null} in each. */
public enum Family {
  /** {@code Long}, or {@code BigInteger} only above {@code Long.MAX_VALUE}. Also BIT and YEAR. */
  INTEGER,
  /** {@code BigDecimal} at the column's scale. */
  DECIMAL,
  /** {@code Double}. A FLOAT is widened exactly. */
  REAL,
  /** {@code String} as MySQL prints it, with the column's fraction digits. TIMESTAMP is in UTC. */
  TEMPORAL,
  /**
   * {@code String} for well-formed text in a UTF-8 or ASCII column, and otherwise the stored {@code
   * byte[]} in the column's character set, because a trip through Unicode can change those.
   */
  TEXT,
  /** {@code byte[]}, BINARY(n) with its padding, geometry in the server's own format. */
  BYTES,
  /** {@code String} as the server prints it: ENUM and SET labels, JSON, UUID and INET. */
  PRINTED
}
