package dev.sluice.rules.text;

/** Positions in text, counted in characters as SQL counts them. */
public final class Characters {
  private Characters() {}

  public static int count(String text) {
    return text.codePointCount(0, text.length());
  }

  /** The characters from one zero-based position up to another, as far as the text reaches. */
  public static String slice(String text, long from, long to) {
    int count = count(text);
    int start = (int) Math.max(0, Math.min(from, count));
    int end = (int) Math.max(start, Math.min(to, count));
    if (count == text.length()) {
      return text.substring(start, end);
    }
    int offset = text.offsetByCodePoints(0, start);
    return text.substring(offset, text.offsetByCodePoints(offset, end - start));
  }
}
