package dev.sluice.rules.text;

import dev.sluice.rules.server.Weights;
import java.util.Arrays;

/** A LIKE pattern, which matches one character at a time under a collation. */
public final class LikePattern {
  private static final int ANY_RUN = -1;
  private static final int ANY_ONE = -2;

  private final int[] parts;
  private final Weights weights;

  /** The escape is a code point. */
  public LikePattern(String pattern, int escape, Weights weights) {
    int[] written = pattern.codePoints().toArray();
    int size = 0;
    int at = 0;
    while (at < written.length) {
      int c = written[at++];
      if (c == escape && at < written.length) {
        written[size++] = written[at++];
      } else {
        written[size++] = c == '%' ? ANY_RUN : c == '_' ? ANY_ONE : c;
      }
    }
    this.parts = Arrays.copyOf(written, size);
    this.weights = weights;
  }

  /** Only the last {@code %} is ever retried, so no pattern takes exponential time. */
  public boolean matches(String text) {
    int part = 0;
    int at = 0;
    int retryPart = -1;
    int retryAt = 0;
    while (at < text.length()) {
      int c = text.codePointAt(at);
      if (part < parts.length && parts[part] == ANY_RUN) {
        retryPart = ++part;
        retryAt = at;
        if (part == parts.length) {
          return true;
        }
      } else if (part < parts.length && (parts[part] == ANY_ONE || weights.alike(parts[part], c))) {
        part++;
        at += Character.charCount(c);
      } else if (retryPart >= 0) {
        retryAt += Character.charCount(text.codePointAt(retryAt));
        at = retryAt;
        part = retryPart;
      } else {
        return false;
      }
    }
    while (part < parts.length && parts[part] == ANY_RUN) {
      part++;
    }
    return part == parts.length;
  }
}
