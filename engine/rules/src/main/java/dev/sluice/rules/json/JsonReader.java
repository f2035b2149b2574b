package dev.sluice.rules.json;

import dev.sluice.rules.RuleFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a document up to its first fault. */
public final class JsonReader {
  private static final Pattern STRICT =
      Pattern.compile("true|false|null|-?(?:0|[1-9]\\d*+)(?:\\.\\d++)?(?:[eE][-+]?\\d++)?");
  private static final Pattern LENIENT =
      Pattern.compile(
          "true|false|null|-?(?:0|[1-9]\\d*+)(?:\\.\\d*+)?(?:[eE][-+]?\\d++)?(?=[\\s,:\\]}]|\\z)");
  private static final Pattern UNICODE_ESCAPE =
      Pattern.compile(
          "(?i)u(?:d[89ab]\\p{XDigit}{2}\\\\ud[c-f]\\p{XDigit}{2}|(?!d[89a-f])\\p{XDigit}{4})");

  private final String text;
  private final boolean mariaDb;
  private int at;

  /**
   * What was read.
   *
   * @param root all that came before a fault, or null if nothing did
   * @param valid whether there was no fault
   */
  public record Document(@Nullable Json root, boolean valid) {}

  private JsonReader(String text, boolean mariaDb) {
    this.text = text;
    this.mariaDb = mariaDb;
  }

  public static Document read(String text, boolean mariaDb) {
    JsonReader reader = new JsonReader(text, mariaDb);
    List<Json> root = new ArrayList<>(1);
    boolean valid = reader.value(root, 1) && reader.skipSpace() == text.length();
    return new Document(root.isEmpty() ? null : root.get(0), valid);
  }

  private boolean value(List<Json> into, int depth) {
    boolean array = take('[');
    if (!array && !take('{')) {
      Json.Scalar scalar = scalar();
      return scalar != null && into.add(scalar);
    }
    if (!mariaDb && depth > 100) {
      throw new RuleFailure("A JSON document nests more than 100 levels deep.");
    }
    if (mariaDb && depth > 31) {
      return false;
    }
    List<Json.Scalar> keys = new ArrayList<>();
    List<Json> values = new ArrayList<>();
    into.add(array ? new Json.Items(values) : new Json.Members(keys, values));
    char close = array ? ']' : '}';
    if (take(close)) {
      return true;
    }
    do {
      if (!(array || key(keys)) || !value(values, depth + 1)) {
        return false;
      }
    } while (take(','));
    return take(close);
  }

  private boolean key(List<Json.Scalar> keys) {
    Json.Scalar key = scalar();
    return key != null && key.isString() && take(':') && keys.add(key);
  }

  private Json.@Nullable Scalar scalar() {
    int start = skipSpace();
    if (take('"')) {
      return restOfString() ? new Json.Scalar(text.substring(start, at)) : null;
    }
    Matcher token = (mariaDb ? LENIENT : STRICT).matcher(text).region(at, text.length());
    if (!token.lookingAt()) {
      return null;
    }
    at = token.end();
    Json.Scalar scalar = new Json.Scalar(token.group());
    return mariaDb || !scalar.isNumber() || Double.isFinite(Double.parseDouble(scalar.written()))
        ? scalar
        : null;
  }

  private boolean restOfString() {
    while (at < text.length()) {
      char c = text.charAt(at++);
      if (c == '"') {
        return true;
      }
      if (c < ' ' || (c == '\\' && !escape())) {
        return false;
      }
    }
    return false;
  }

  private boolean escape() {
    if (text.startsWith("u", at)) {
      Matcher escape = UNICODE_ESCAPE.matcher(text).region(at, text.length());
      boolean sound = escape.lookingAt();
      at = sound ? escape.end() : at;
      return sound;
    }
    char letter = at < text.length() ? text.charAt(at++) : 0;
    return mariaDb ? letter >= ' ' : "bfnrt\"\\/".indexOf(letter) >= 0;
  }

  private boolean take(char sign) {
    boolean found = skipSpace() < text.length() && text.charAt(at) == sign;
    at += found ? 1 : 0;
    return found;
  }

  private int skipSpace() {
    while (at < text.length() && " \t\n\r".indexOf(text.charAt(at)) >= 0) {
      at++;
    }
    return at;
  }
}
