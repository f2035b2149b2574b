package dev.sluice.rules.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.sluice.core.format.FactTables;
import dev.sluice.core.schema.ServerProbe;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Asks for a collation's weights, as the lines of text that {@link Weights} reads. */
final class WeightProbe {
  /**
   * Tags and variation selectors: the only characters past the letters with weights of their own.
   */
  static final int TAGS = 0xE0000;

  static final int TAGS_END = 0xE0200;
  static final int UNASSIGNED = 0x54321;

  /** The characters that start a contraction in the default table of Unicode 14, in hex. */
  private static final String STARTERS =
      "4C 6C 418 438 627 648 64A 9C7 B47 B92 BC6 BC7 C46 CBF CC6 CCA D46 D47 DD9 DDC E40 E41 E42"
          + " E43 E44 E4D EC0 EC1 EC2 EC3 EC4 ECD F71 FB2 FB3 1025 19B5 19B6 19B7 19BA 1B05 1B07"
          + " 1B09 1B0B 1B0D 1B11 1B3A 1B3C 1B3E 1B3F 1B42 AAB5 AAB6 AAB9 AABB AABC 11131 11132"
          + " 11347 114B9 115B8 115B9 11935";

  private static final List<String> TRIPLES =
      List.of("CC6 CC2 CD5", "DD9 DCF DCA", "FB2 F71 F80", "FB3 F71 F80");

  private WeightProbe() {}

  /**
   * Whether trailing spaces count, and then a section for each level: letters, accents, case. Its
   * lines are the weights of the letters, of the tags, of one unassigned code point, and of each
   * contraction.
   */
  static String ask(ServerProbe probe, String collation) {
    String charset = CodePoints.charsetOf(collation);
    boolean full = CharacterSet.isFull(charset);
    String weight = weight(CodePoints.collated(collation), charset);
    int end = full ? CodePoints.LETTERS_END : CodePoints.BMP_END;
    List<String> letters = CodePoints.ask(probe, weight, 0, end);
    String padded = "CONVERT('a' USING %s) COLLATE %s = 'a '".formatted(charset, collation);
    String pads = Server.value(probe, padded);
    List<String> tags = full ? CodePoints.ask(probe, weight, TAGS, TAGS_END) : List.of();
    String unassigned =
        full ? Server.value(probe, weight.replace("#", String.valueOf(UNASSIGNED))) : "";
    int levels = collation.endsWith("_as_cs") ? 3 : collation.endsWith("_as_ci") ? 2 : 1;
    StringJoiner table = new StringJoiner(";").add(pads);
    for (int level = 0; level < levels; level++) {
      UnaryOperator<String> part = levels == 1 ? UnaryOperator.identity() : level(level);
      List<String> lines = new ArrayList<>();
      lines.add(FactTables.join(letters.stream().map(part).toList()));
      lines.add(FactTables.join(tags.stream().map(part).toList()));
      lines.add(part.apply(unassigned));
      if (collation.contains("uca1400")) {
        lines.addAll(contractions(probe, collation, letters));
      }
      table.add(String.join("\n", lines));
    }
    return table.toString();
  }

  /** Big5 compares its two-byte characters by code, though its weights are by stroke count. */
  private static String weight(String character, String charset) {
    return (charset.equals("big5")
            ? "HEX(IF(LENGTH(@) > 1, BINARY @, WEIGHT_STRING(@)))"
            : "HEX(WEIGHT_STRING(@))")
        .replace("@", character);
  }

  /** Takes one level from a weight string, in which a weight of zero ends each level. */
  private static UnaryOperator<String> level(int wanted) {
    return hex -> {
      StringBuilder part = new StringBuilder();
      int level = 0;
      for (int at = 0; at < hex.length(); at += 4) {
        if (hex.startsWith("0000", at)) {
          level++;
        } else if (level == wanted) {
          part.append(hex, at, at + 4);
        }
      }
      return part.toString();
    };
  }

  private static List<String> contractions(
      ServerProbe probe, String collation, List<String> letters) {
    List<int[]> candidates = new ArrayList<>();
    for (int starter : codePoints(STARTERS)) {
      if (starter >= letters.size()) {
        continue;
      }
      int block = starter & ~0xFF;
      IntStream.concat(IntStream.range(block, block + 0x100), IntStream.of(0x306, 0x387))
          .filter(next -> Character.isDefined(next))
          .forEach(next -> candidates.add(new int[] {starter, next}));
    }
    TRIPLES.forEach(triple -> candidates.add(codePoints(triple)));
    List<String> found = new ArrayList<>();
    for (List<int[]> batch : Lists.partition(candidates, 1000)) {
      String weights = batch.stream().map(text -> weightOf(text, collation)).collect(joining(", "));
      List<@Nullable String> row = probe.query("SELECT " + weights).get(0);
      for (int i = 0; i < batch.size(); i++) {
        int[] text = batch.get(i);
        String apart = Arrays.stream(text).mapToObj(letters::get).collect(joining());
        String together = Objects.requireNonNullElse(row.get(i), "");
        if (!together.equals(apart)) {
          found.add(together + "=" + new String(text, 0, text.length));
        }
      }
    }
    return found;
  }

  private static String weightOf(int[] text, String collation) {
    String hex = HexFormat.of().formatHex(new String(text, 0, text.length).getBytes(UTF_8));
    return "HEX(WEIGHT_STRING(CONVERT(_utf8mb4 0x%s USING %s) COLLATE %s)) w"
        .formatted(hex, CodePoints.charsetOf(collation), collation);
  }

  private static int[] codePoints(String hex) {
    return Splitter.on(' ').splitToStream(hex).mapToInt(c -> Integer.parseInt(c, 16)).toArray();
  }
}
