package dev.sluice.rules.server;

import dev.sluice.core.format.FactTables;
import dev.sluice.core.schema.ServerProbe;
import dev.sluice.rules.RuleFailure;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** LOWER or UPPER under one collation. Their tables come from different versions of Unicode. */
public final class CaseMap {
  private static final int CASED_END = 0x1F000;
  private static final int UNKNOWN = -1;

  /** Each code point's other case, up to the last code point that has one. */
  private final int[] partners;

  private CaseMap(String table) {
    List<String> hex = FactTables.split(table);
    partners = new int[hex.size()];
    Arrays.setAll(
        partners,
        c ->
            switch (hex.get(c).length()) {
              case 0 -> c;
              case 8 -> Integer.parseInt(hex.get(c), 16);
              default -> UNKNOWN;
            });
  }

  static CaseMap of(String collation, boolean upper, Facts facts) {
    String function = upper ? "UPPER" : "LOWER";
    return facts.table(
        function.toLowerCase(Locale.ROOT) + " " + collation,
        CaseMap.class,
        probe -> ask(probe, collation, function),
        CaseMap::new);
  }

  private static String ask(ServerProbe probe, String collation, String function) {
    String before = CodePoints.collated(collation);
    String after = function + "(" + before + ")";
    // A partner that takes more bytes may overrun the server's buffer, and cut the text short.
    String partner =
        ("IF(HEX(@after) = HEX(@before), '', IF(LENGTH(@after) BETWEEN 1 AND LENGTH(@before)"
                + " AND HEX(CONVERT(CONVERT(@after USING utf32) USING @set)) = HEX(@after),"
                + " HEX(CONVERT(@after USING utf32)), '00'))")
            .replace("@set", CodePoints.charsetOf(collation))
            .replace("@after", after)
            .replace("@before", before);
    boolean full = CharacterSet.isFull(CodePoints.charsetOf(collation));
    return FactTables.join(
        CodePoints.ask(probe, partner, 0, full ? CASED_END : CodePoints.BMP_END));
  }

  public String apply(String text) {
    StringBuilder mapped = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      int partner = c < partners.length ? partners[c] : c;
      if (partner == UNKNOWN) {
        throw new RuleFailure(
            "A letter's other case takes more bytes or has two codes, so the source may garble it.");
      }
      mapped.appendCodePoint(partner);
      i += Character.charCount(c);
    }
    return mapped.toString();
  }
}
