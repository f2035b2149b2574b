package dev.sluice.binlog.statement;

import java.util.Locale;

/**
 * Splits SQL into tokens on demand. Comments are skipped, except versioned ones, which are code.
 */
final class Tokens {
  enum Type {
    WORD,
    QUOTED_NAME,
    TEXT,
    /** A dot directly after what precedes it. */
    DOT,
    /** A dot after a space, which may also stand for the default database. */
    LOOSE_DOT,
    OTHER,
    END
  }

  record Token(Type type, String text) {
    boolean isName() {
      return type == Type.WORD || type == Type.QUOTED_NAME;
    }

    /** The word in capitals, or an empty string if this is no bare word. */
    String keyword() {
      return type == Type.WORD ? text.toUpperCase(Locale.ROOT) : "";
    }
  }

  private final String sql;
  private final Quoting quoting;
  private int at;
  private boolean inVersionedComment;

  Tokens(String sql, Quoting quoting) {
    this.sql = sql;
    this.quoting = quoting;
  }

  Token next() {
    int previousEnd = at;
    skipSpaceAndComments();
    if (at >= sql.length()) {
      return new Token(Type.END, "");
    }
    int start = at;
    char first = sql.charAt(at++);
    if (isWordPart(first)) {
      while (at < sql.length() && isWordPart(sql.charAt(at))) {
        at++;
      }
      return new Token(Type.WORD, sql.substring(start, at));
    }
    return switch (first) {
      case '.' -> new Token(start == previousEnd ? Type.DOT : Type.LOOSE_DOT, ".");
      case '`' -> new Token(Type.QUOTED_NAME, quoted('`', false));
      case '[' -> new Token(Type.QUOTED_NAME, quoted(']', false));
      case '"' ->
          quoting.ansiQuotes()
              ? new Token(Type.QUOTED_NAME, quoted('"', false))
              : new Token(Type.TEXT, quoted('"', quoting.backslashEscapes()));
      case '\'' -> new Token(Type.TEXT, quoted('\'', quoting.backslashEscapes()));
      default -> new Token(Type.OTHER, String.valueOf(first));
    };
  }

  /** The text that has not been split yet. */
  String rest() {
    return sql.substring(Math.min(at, sql.length())).strip();
  }

  private String quoted(char closing, boolean escapes) {
    StringBuilder text = new StringBuilder();
    while (at < sql.length()) {
      char next = sql.charAt(at++);
      boolean doubled = next == closing && at < sql.length() && sql.charAt(at) == closing;
      if (doubled || (escapes && next == '\\')) {
        at++;
      } else if (next == closing) {
        break;
      }
      text.append(next);
    }
    return text.toString();
  }

  private void skipSpaceAndComments() {
    while (at < sql.length()) {
      if (sql.charAt(at) <= ' ') {
        at++;
      } else if (sql.startsWith("/*!", at) || sql.startsWith("/*M!", at)) {
        at = sql.indexOf('!', at) + 1;
        skipVersion();
        inVersionedComment = true;
      } else if (inVersionedComment && sql.startsWith("*/", at)) {
        at += 2;
        inVersionedComment = false;
      } else if (sql.startsWith("/*", at)) {
        at += 2;
        skipPast("*/");
      } else if (sql.charAt(at) == '#' || atDashComment()) {
        skipPast("\n");
      } else {
        return;
      }
    }
  }

  private boolean atDashComment() {
    return sql.startsWith("--", at) && (at + 2 == sql.length() || sql.charAt(at + 2) <= ' ');
  }

  /** A version has five or six digits; fewer are the start of a token. */
  private void skipVersion() {
    int end = at;
    while (end < Math.min(sql.length(), at + 6) && Character.isDigit(sql.charAt(end))) {
      end++;
    }
    if (end - at >= 5) {
      at = end;
    }
  }

  private void skipPast(String ending) {
    int found = sql.indexOf(ending, at);
    at = found < 0 ? sql.length() : found + ending.length();
  }

  private static boolean isWordPart(char c) {
    return c >= 0x80 || c == '_' || c == '$' || Character.isLetterOrDigit(c);
  }
}
