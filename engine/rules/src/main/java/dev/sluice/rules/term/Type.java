package dev.sluice.rules.term;

/**
 * What is known of a term's values at start.
 *
 * @param kind their form
 * @param digits at most this many before the point, in exact numbers
 * @param scale the digits printed after the point, or {@link #FLOATING}
 * @param unsigned whether arithmetic on the number is unsigned
 * @param length at most this many characters, in text; 1 marks an integer that is a truth value
 * @param collation of text
 */
public record Type(
    Kind kind, int digits, int scale, boolean unsigned, long length, Collation collation) {
  public static final int MAX_DIGITS = 65;
  public static final long MAX_LENGTH = 0xFFFFFFFFL;

  /** The scale of a REAL that prints as many digits as it needs. */
  public static final int FLOATING = 100;

  public static final Type NULL = of(Kind.NULL, 0);
  public static final Type BOOLEAN = new Type(Kind.INTEGER, 1, 0, false, 1, Collation.NONE);
  public static final Type DOUBLE = of(Kind.REAL, FLOATING);
  public static final Type DATE = of(Kind.DATE, 0);
  public static final Type JSON = new Type(Kind.JSON, 0, 0, false, MAX_LENGTH, Collation.NONE);

  public static Type of(Kind kind, int scale) {
    return new Type(kind, 0, scale, false, 0, Collation.NONE);
  }

  public static Type integer(int digits, boolean unsigned) {
    int most = Math.min(digits, unsigned ? 20 : 19);
    return new Type(Kind.INTEGER, most, 0, unsigned, 0, Collation.NONE);
  }

  public static Type decimal(int digits, int scale) {
    return new Type(Kind.DECIMAL, Math.min(digits, 81), scale, false, 0, Collation.NONE);
  }

  public static Type exact(Kind kind, int digits, int scale, boolean unsigned) {
    return kind == Kind.INTEGER
        ? integer(digits, unsigned)
        : decimal(digits, scale).withUnsigned(unsigned);
  }

  public static Type real(int scale) {
    return of(Kind.REAL, scale > 30 ? FLOATING : scale);
  }

  public static Type text(long length, Collation collation) {
    return new Type(Kind.TEXT, 0, 0, false, Math.min(length, MAX_LENGTH), collation);
  }

  public Type withLength(long other) {
    return text(other, collation);
  }

  public Type withUnsigned(boolean other) {
    return new Type(kind, digits, scale, other, length, collation);
  }
}
