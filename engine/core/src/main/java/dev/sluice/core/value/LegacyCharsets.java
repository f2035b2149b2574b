package dev.sluice.core.value;

import static java.util.stream.Collectors.joining;

import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Java's nearest match for MySQL's character sets. They differ in corners, so text is never copied
 * through these.
 */
final class LegacyCharsets {
  private static final Map<String, String> JAVA_NAMES =
      Map.of(
          "latin1", "windows-1252",
          "ucs2", "UTF-16BE",
          "utf16", "UTF-16BE",
          "utf16le", "UTF-16LE",
          "utf32", "UTF-32BE",
          "ujis", "EUC-JP",
          "cp932", "windows-31j",
          "koi8r", "KOI8-R");

  /** The character of each byte. MySQL maps the five that windows-1252 leaves out to themselves. */
  private static final String LATIN1 =
      IntStream.range(0, 256)
          .mapToObj(
              octet ->
                  decode(new byte[] {(byte) octet}, "latin1")
                      .orElseThrow()
                      .replace((char) 0xFFFD, (char) octet))
          .collect(joining());

  private LegacyCharsets() {}

  static Optional<String> decode(byte[] bytes, String charset) {
    return named(charset).map(java -> new String(bytes, java));
  }

  /** Empty if Java lacks the character set, or one of the characters. */
  static Optional<String> decodeWhole(byte[] bytes, String charset) {
    if (charset.equals("latin1")) {
      char[] text = new char[bytes.length];
      for (int i = 0; i < text.length; i++) {
        text[i] = LATIN1.charAt(bytes[i] & 0xFF);
      }
      return Optional.of(new String(text));
    }
    return decode(bytes, charset)
        .filter(
            text ->
                text.indexOf(0xFFFD) < 0
                    || encode(text, charset)
                        .filter(again -> Arrays.equals(again, bytes))
                        .isPresent());
  }

  /** Empty if Java lacks the character set, or it lacks one of the characters. */
  static Optional<byte[]> encode(String text, String charset) {
    if (charset.equals("latin1")) {
      byte[] bytes = new byte[text.length()];
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] = (byte) LATIN1.indexOf(text.charAt(i));
      }
      return decodeWhole(bytes, charset).filter(text::equals).map(same -> bytes);
    }
    return named(charset).filter(java -> java.newEncoder().canEncode(text)).map(text::getBytes);
  }

  private static Optional<Charset> named(String charset) {
    String name = JAVA_NAMES.getOrDefault(charset, charset);
    return Charset.isSupported(name) && !name.startsWith("utf8") && !name.equals("ascii")
        ? Optional.of(Charset.forName(name))
        : Optional.empty();
  }
}
