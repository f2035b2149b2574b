package dev.sluice.binlog.statement;

/**
 * The parts of the SQL mode that decide where a quoted text ends.
 *
 * @param ansiQuotes whether double quotes enclose a name
 * @param backslashEscapes whether a backslash in a string escapes the next character
 */
public record Quoting(boolean ansiQuotes, boolean backslashEscapes) {
  public static final Quoting DEFAULT = new Quoting(false, true);

  private static final long ANSI_QUOTES = 1L << 2;
  private static final long NO_BACKSLASH_ESCAPES = 1L << 20;

  public static Quoting of(long sqlMode) {
    return new Quoting((sqlMode & ANSI_QUOTES) != 0, (sqlMode & NO_BACKSLASH_ESCAPES) == 0);
  }
}
