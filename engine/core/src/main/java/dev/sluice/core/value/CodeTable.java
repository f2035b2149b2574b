package dev.sluice.core.value;

import dev.sluice.core.format.FactTables;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A legacy character set, as the source converts it to and from Unicode. */
public final class CodeTable {
  /** Starts the name of the fact that holds one. The character set's name follows. */
  public static final String FACT = "charset ";

  private final byte[][] codes = new byte[0x10000][];
  private final int[] shortCodes = new int[0x10000];
  private final Map<Long, Character> longCodes = new HashMap<>();
  private int widest = 1;

  /** Takes each character's code in hex, as {@link FactTables#join} joins them. */
  public CodeTable(String table) {
    Arrays.fill(shortCodes, -1);
    List<String> hex = FactTables.split(table);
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

  /** Empty where no text converts back to the same bytes. */
  public Optional<String> decode(byte[] stored) {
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
        return Optional.empty();
      }
    }
    return width > 0 ? Optional.empty() : Optional.of(text.toString());
  }

  /** Leaves out the characters that the set lacks. */
  public byte[] encode(String text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length());
    for (int i = 0; i < text.length(); i++) {
      bytes.writeBytes(codes[text.charAt(i)]);
    }
    return bytes.toByteArray();
  }

  public boolean holds(int codePoint) {
    return codePoint < codes.length && codes[codePoint].length > 0;
  }

  /** The most bytes that a character takes. */
  public int widest() {
    return widest;
  }

  private int longCode(long code) {
    Character found = longCodes.get(code);
    return found == null ? -1 : found;
  }
}
