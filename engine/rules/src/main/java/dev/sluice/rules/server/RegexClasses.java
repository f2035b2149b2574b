package dev.sluice.rules.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.schema.ServerProbe;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;

/** Asks what named classes match: in Unicode on the servers, where RE2 knows only ASCII. */
final class RegexClasses {
  private RegexClasses() {}

  static BitSet members(String name, boolean caseBlind, Facts facts) {
    String collation = caseBlind ? "utf8mb4_general_ci" : "utf8mb4_bin";
    BitSet members =
        facts.table(
            "class " + name + (caseBlind ? " ci" : ""),
            BitSet.class,
            probe -> ask(probe, name, collation),
            table -> BitSet.valueOf(HexFormat.of().parseHex(table)));
    return (BitSet) members.clone();
  }

  private static String ask(ServerProbe probe, String name, String collation) {
    String pattern = "_utf8mb4 0x" + HexFormat.of().formatHex(("[" + name + "]").getBytes(UTF_8));
    String matches = CodePoints.collated(collation) + " REGEXP " + pattern;
    BitSet members = new BitSet();
    mark(members, probe, matches, 0, CodePoints.LETTERS_END + 0x400);
    mark(members, probe, matches, WeightProbe.TAGS, WeightProbe.TAGS_END);
    if (Server.value(probe, matches.replace("#", "983040")).equals("1")) {
      members.set(0xF0000, 0xFFFFE);
      members.set(0x100000, 0x10FFFE);
    }
    return HexFormat.of().formatHex(members.toByteArray());
  }

  private static void mark(BitSet members, ServerProbe probe, String matches, int from, int to) {
    List<String> answers = CodePoints.ask(probe, matches, from, to);
    for (int c = from; c < to; c++) {
      members.set(c, answers.get(c - from).equals("1"));
    }
  }
}
