package dev.sluice.rules.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.schema.ServerProbe;
import dev.sluice.rules.RuleFailure;
import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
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
              "charset " + name, Learnt.class, probe -> Learnt.ask(probe, name), Learnt::new);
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
  final class Learnt implements CharacterSet {
    private final byte[][] codes = new byte[CodePoints.BMP_END][];
    private final int[] shortCodes = new int[0x10000];
    private final Map<Long, Character> longCodes = new HashMap<>();
    private int widest = 1;

    private Learnt(String table) {
      Arrays.fill(shortCodes, -1);
      List<String> hex = CodePoints.split(table);
      for (int c = 0; c < hex.size(); c++) {
        byte[] code = HexFormat.of().parseHex(hex.get(c));
        if (code.length > 2) {
          longCodes.put(Long.parseLong(hex.get(c), 16), (char) c);
        } else if (code.length > 0) {
          shortCodes[Integer.parseInt(hex.get(c), 16)] = c;
        }
        codes[c] = code;
        widest = Math.max(widest, code.length);
      }
    }

    private static String ask(ServerProbe probe, String name) {
      String character = CodePoints.character(name);
      String code =
          "IF(ORD(CONVERT(%s USING utf32)) = #, HEX(%s), '')".formatted(character, character);
      return CodePoints.join(CodePoints.ask(probe, code, 0, CodePoints.BMP_END));
    }

    @Override
    public String decode(byte[] stored) {
      StringBuilder text = new StringBuilder(stored.length);
      long code = 0;
      int width = 0;
      for (byte next : stored) {
        code = code << 8 | (next & 0xFF);
        int found = ++width <= 2 ? shortCodes[(int) code] : longCode(code);
        if (found >= 0) {
          text.append((char) found);
          code = 0;
          width = 0;
        } else if (width == widest) {
          throw unreadable();
        }
      }
      if (width > 0) {
        throw unreadable();
      }
      return text.toString();
    }

    private int longCode(long code) {
      Character found = longCodes.get(code);
      return found == null ? -1 : found;
    }

    @Override
    public byte[] encode(String text) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length());
      for (int i = 0; i < text.length(); i++) {
        bytes.writeBytes(codes[text.charAt(i)]);
      }
      return bytes.toByteArray();
    }

    @Override
    public boolean holds(int codePoint) {
      return codePoint < codes.length && codes[codePoint].length > 0;
    }

    @Override
    public int widest() {
      return widest;
    }
  }
}
