package dev.sluice.rules.term;

/** Types whose values have one form while a rule runs. */
public enum Kind {
  /** Always {@code null}. */
  NULL,
  /** {@code Long}, or {@code BigInteger} only above {@code Long.MAX_VALUE}. */
  INTEGER,
  /** {@code BigDecimal}, with the digits that the server carries, which may exceed the scale. */
  DECIMAL,
  /** {@code Double}. */
  REAL,
  /** {@code String}. A binary string has one character per byte. */
  TEXT,
  /** A {@code Moment} at midnight. */
  DATE,
  /** A {@code Moment} in the server's zone. */
  DATETIME,
  /** {@code Long} microseconds. */
  TIME,
  /** MySQL's own type: a {@code String} as the server prints it. */
  JSON,
  /** Geometry and vectors, which can only be copied or tested for NULL. */
  OPAQUE;

  public boolean exact() {
    return this == INTEGER || this == DECIMAL;
  }

  public boolean numeric() {
    return exact() || this == REAL;
  }

  public boolean dated() {
    return this == DATE || this == DATETIME;
  }

  public boolean temporal() {
    return dated() || this == TIME;
  }
}
