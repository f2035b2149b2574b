package dev.sluice.rules.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.format.FactTables;
import dev.sluice.core.schema.ServerProbe;
import dev.sluice.core.value.CodeTable;
import dev.sluice.rules.RuleFailure;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Set;

/** Converts between stored bytes and text. Binary strings are text with one character per byte. */
public sealed interface CharacterSet {
  /** The text of stored bytes. Fails where the text would not convert back to the same bytes. */
  String decode(byte[] stored);

  /** The bytes of text whose characters are all in the set. */
  byte[] encode(String text);

  boolean holds(int codePoint);

  /** The most bytes that a character takes. */
  int widest();

  /** The text, unless the set lacks one of its characters. */
  default String checked(String text) {
    if (!text.codePoints().allMatch(this::holds)) {
      throw new RuleFailure("A text has a character that the result's character set lacks.");
    }
    return text;
  }

  /** The bytes that a character takes. */
  default int width(int codePoint) {
    return codePoint < 0x80 && widest() < 4 ? 1 : encode(Character.toString(codePoint)).length;
  }

  static boolean isUnicode(String name) {
    return name.startsWith("utf") || name.equals("ucs2");
  }

  /** Whether a Unicode set reaches past U+FFFF. */
  static boolean isFull(String name) {
    return Set.of("utf8mb4", "utf16", "utf16le", "utf32").contains(name);
  }

  static CharacterSet named(String name, Facts facts) {
    int last = isFull(name) ? Character.MAX_CODE_POINT : 0xFFFF;
    return switch (name) {
      case "binary" -> new Standard(ISO_8859_1, 0xFF, 1);
      case "ascii" -> new Standard(Charset.forName("US-ASCII"), 0x7F, 1);
      case "utf8mb4" -> new Standard(UTF_8, last, 4);
      case "utf8mb3", "utf8" -> new Standard(UTF_8, last, 3);
      case "ucs2", "utf16" -> new Standard(Charset.forName("UTF-16BE"), last, 4);
      case "utf16le" -> new Standard(Charset.forName("UTF-16LE"), last, 4);
      case "utf32" -> new Standard(Charset.forName("UTF-32BE"), last, 4);
      default ->
          facts.table(
              CodeTable.FACT + name,
              Learnt.class,
              probe -> Learnt.ask(probe, name),
              table -> new Learnt(new CodeTable(table)));
    };
  }

  private static RuleFailure unreadable() {
    return new RuleFailure("A value holds bytes that are no character of its character set.");
  }

  /** A set that Java has exactly. */
  record Standard(Charset charset, int last, int widest) implements CharacterSet {
    @Override
    public String decode(byte[] stored) {
      String text = new String(stored, charset);
      if (!charset.equals(ISO_8859_1) && !Arrays.equals(encode(text), stored)) {
        throw unreadable();
      }
      return text;
    }

    @Override
    public byte[] encode(String text) {
      return text.getBytes(charset);
    }

    @Override
    public boolean holds(int codePoint) {
      return codePoint <= last;
    }
  }

  /** A legacy set, as the server converts it. */
  record Learnt(CodeTable table) implements CharacterSet {
    private static String ask(ServerProbe probe, String name) {
      String character = CodePoints.character(name);
      String code =
          "IF(ORD(CONVERT(%s USING utf32)) = #, HEX(%s), '')".formatted(character, character);
      return FactTables.join(CodePoints.ask(probe, code, 0, CodePoints.BMP_END));
    }

    @Override
    public String decode(byte[] stored) {
      return table.decode(stored).orElseThrow(CharacterSet::unreadable);
    }

    @Override
    public byte[] encode(String text) {
      return table.encode(text);
    }

    @Override
    public boolean holds(int codePoint) {
      return table.holds(codePoint);
    }

    @Override
    public int widest() {
      return table.widest();
    }
  }
}
