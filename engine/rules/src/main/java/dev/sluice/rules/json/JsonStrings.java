package dev.sluice.rules.json;

/** The escapes of JSON strings. */
public final class JsonStrings {
  private static final String LETTERS = "bfnrt\"\\";
  private static final String MEANINGS = "\b\f\n\r\t\"\\";

  private JsonStrings() {}

  /** The content of a string that {@link JsonReader} has accepted. */
  static String unquote(String written) {
    StringBuilder text = new StringBuilder(written.length());
    int at = 1;
    while (at < written.length() - 1) {
      char c = written.charAt(at++);
      if (c != '\\') {
        text.append(c);
      } else if (written.charAt(at) == 'u') {
        text.append((char) Integer.parseInt(written, at + 1, at + 5, 16));
        at += 5;
      } else {
        char letter = written.charAt(at++);
        text.append(
            LETTERS.indexOf(letter) < 0 ? letter : MEANINGS.charAt(LETTERS.indexOf(letter)));
      }
    }
    return text.toString();
  }

  /** As the servers print a string. They differ in the letter case of hex digits. */
  public static String quote(String text, boolean mariaDb) {
    StringBuilder written = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (MEANINGS.indexOf(c) >= 0) {
        written.append('\\').append(LETTERS.charAt(MEANINGS.indexOf(c)));
      } else if (c < ' ') {
        written.append((mariaDb ? "\\u%04X" : "\\u%04x").formatted((int) c));
      } else {
        written.append(c);
      }
    }
    return written.append('"').toString();
  }
}
