package dev.sluice.core.value;

import java.nio.charset.Charset;
import java.util.Map;
import java.util.Optional;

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

  private LegacyCharsets() {}

  static Optional<String> decode(byte[] bytes, String charset) {
    String name = JAVA_NAMES.getOrDefault(charset, charset);
    return Charset.isSupported(name) && !name.startsWith("utf8") && !name.equals("ascii")
        ? Optional.of(new String(bytes, Charset.forName(name)))
        : Optional.empty();
  }
}
