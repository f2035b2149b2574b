package dev.sluice.rules.text;

import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The letters that a case-insensitive regular expression treats as equal. */
final class CaseFolding {
  private static final Collection<List<Integer>> GROUPS =
      IntStream.range(0, 0x1F000)
          .filter(c -> c != 0x130 && c != 0x131)
          .filter(c -> Character.toLowerCase(c) != c || Character.toUpperCase(c) != c || c == 'ß')
          .boxed()
          .collect(Collectors.groupingBy(c -> Character.toLowerCase(Character.toUpperCase(c))))
          .values();

  /** Maps each letter that ICU also matches with several letters to those letters, as ß to ss. */
  static final Map<Integer, String> EXPANDING =
      IntStream.concat(IntStream.range(0x80, 0x2000), IntStream.range(0xFB00, 0xFB20))
          .filter(c -> Characters.count(fold(Character.toString(c))) > 1)
          .boxed()
          .collect(Collectors.toUnmodifiableMap(c -> c, c -> fold(Character.toString(c))));

  private CaseFolding() {}

  /** Adds the other cases of each member. */
  static void close(BitSet members) {
    for (List<Integer> group : GROUPS) {
      if (group.stream().anyMatch(members::get)) {
        group.forEach(members::set);
      }
    }
  }

  static String fold(String text) {
    return text.toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
  }
}
