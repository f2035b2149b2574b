package dev.sluice.rules.server;

import com.google.common.base.Splitter;
import dev.sluice.core.format.FactTables;
import dev.sluice.rules.InvalidRule;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Orders text as one collation does: by the weights that the server gives each character, with the
 * shorter text padded by spaces where the collation does that.
 */
public final class Weights {
  private static final Pattern UNICODE =
      Pattern.compile(
          "[a-z0-9]+_(general(_mysql500|_nopad)?_ci|unicode(_520)?(_nopad)?_ci|(nopad_|0900_)?bin"
              + "|0900_a[is]_c[is]|uca1400(_nopad)?_ai_ci)");
  private static final Pattern CONTRACTING =
      Pattern.compile(".*(czech|thai|german2|520_ci|swe7).*");
  private static final int[] NONE = {};

  private final boolean pads;

  /** Empty where a character's weight is its code point. */
  private final List<Level> levels;

  private Weights(boolean pads, List<Level> levels) {
    this.pads = pads;
    this.levels = levels;
  }

  static Weights of(String collation, Facts facts) {
    boolean unicode = CharacterSet.isUnicode(CodePoints.charsetOf(collation));
    if (collation.equals("binary")) {
      return new Weights(false, List.of());
    }
    if (unicode
        ? !UNICODE.matcher(collation).matches()
        : CONTRACTING.matcher(collation).matches()) {
      throw new InvalidRule(
          "The collation "
              + collation
              + " has rules of its own, such as for groups of letters, which Sluice cannot follow.",
          "Name another in the rule, as in CONVERT(x USING utf8mb4) COLLATE utf8mb4_unicode_ci.");
    }
    if (unicode && collation.endsWith("_bin")) {
      return new Weights(!collation.matches(".*(nopad|0900).*"), List.of());
    }
    return facts.table(
        "weights " + collation,
        Weights.class,
        probe -> WeightProbe.ask(probe, collation),
        table -> read(Splitter.on(';').splitToList(table)));
  }

  private static Weights read(List<String> sections) {
    return new Weights(
        sections.get(0).equals("1"), sections.stream().skip(1).map(Level::new).toList());
  }

  public int compare(String left, String right) {
    return compare(left, right, pads);
  }

  /** The same for texts that are equal, with or without padding: spaces do not count. */
  public int hash(String text) {
    return levels.isEmpty() ? text.replace(" ", "").hashCode() : levels.get(0).hash(text);
  }

  /** Whether two texts are equal when trailing spaces count. */
  public boolean equalUnpadded(String left, String right) {
    return compare(left, right, false) == 0;
  }

  /** Whether LIKE takes one character for the other. */
  public boolean alike(int left, int right) {
    if (left == right || levels.isEmpty()) {
      return left == right;
    }
    for (Level level : levels) {
      if (!Arrays.equals(level.of(left), level.of(right))
          || level.derives(left)
          || level.derives(right)) {
        return false;
      }
    }
    return true;
  }

  private int compare(String left, String right, boolean padded) {
    if (levels.isEmpty()) {
      return compareCodePoints(left, right, padded);
    }
    for (Level level : levels) {
      int order = level.compare(left, right, padded);
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  private static int compareCodePoints(String left, String right, boolean padded) {
    int filler = padded ? ' ' : -1;
    for (int i = 0; i < left.length() || i < right.length(); i++) {
      int a = i < left.length() ? left.codePointAt(i) : filler;
      int b = i < right.length() ? right.codePointAt(i) : filler;
      if (a != b) {
        return a - b;
      }
    }
    return 0;
  }

  /** The weights of one level. */
  private static final class Level {

    private final int unitDigits;
    private final int[][] letters;
    private final int[][] tags;
    private final int[] unassigned;
    private final Map<String, int[]> contractions = new HashMap<>();
    private final BitSet starters = new BitSet();

    /** The one weight of an ASCII character that has exactly one, and otherwise -1. */
    private final int[] simple = new int[0x80];

    Level(String section) {
      List<String> lines = Splitter.on('\n').splitToList(section);
      List<String> hex = FactTables.split(lines.get(0));
      this.unitDigits = hex.get(' ').length();
      this.letters = hex.stream().map(this::units).toArray(int[][]::new);
      this.tags = FactTables.split(lines.get(1)).stream().map(this::units).toArray(int[][]::new);
      this.unassigned = units(lines.get(2));
      for (String line : lines.subList(3, lines.size())) {
        String text = line.substring(line.indexOf('=') + 1);
        contractions.put(text, units(line.substring(0, line.indexOf('='))));
        starters.set(text.codePointAt(0));
      }
      Arrays.setAll(simple, c -> letters[c].length == 1 && !starters.get(c) ? letters[c][0] : -1);
    }

    private int[] units(String hex) {
      int[] units = new int[hex.length() / unitDigits];
      Arrays.setAll(units, i -> Integer.parseInt(hex, i * unitDigits, (i + 1) * unitDigits, 16));
      return units;
    }

    int[] of(int c) {
      if (c < letters.length) {
        return letters[c];
      }
      if (c >= WeightProbe.TAGS && c < WeightProbe.TAGS_END) {
        return tags[c - WeightProbe.TAGS];
      }
      // Unassigned code points share one weight, or have two that Unicode derives from them.
      return unassigned.length == 2
          ? new int[] {0xFBC0 + (c >> 15), (c & 0x7FFF) | 0x8000}
          : unassigned;
    }

    /**
     * Whether a Unicode collation has no entry for a character, so LIKE matches it only to itself.
     */
    boolean derives(int c) {
      int[] units = of(c);
      boolean unicode = letters[0].length == 0;
      return unicode
          && (units.length == 2
              ? units[1] == ((c & 0x7FFF) | 0x8000)
              : (c > 0xFFFF && unassigned.length == 1 && unassigned[0] == 0xFFFD));
    }

    int compare(String left, String right, boolean padded) {
      int start = 0;
      for (int end = Math.min(left.length(), right.length()); start < end; start++) {
        char a = left.charAt(start);
        char b = right.charAt(start);
        if ((a | b) >= 0x80 || (simple[a] | simple[b]) < 0) {
          break;
        }
        if (simple[a] != simple[b]) {
          return simple[a] - simple[b];
        }
      }
      Cursor first = new Cursor(left, start);
      Cursor second = new Cursor(right, start);
      int filler = padded ? letters[' '][0] : -1;
      while (true) {
        int a = first.next();
        int b = second.next();
        int order = (a < 0 ? filler : a) - (b < 0 ? filler : b);
        if (order != 0 || (a < 0 && b < 0)) {
          return order;
        }
      }
    }

    int hash(String text) {
      Cursor cursor = new Cursor(text, 0);
      int hash = 0;
      for (int weight = cursor.next(); weight >= 0; weight = cursor.next()) {
        hash = weight == letters[' '][0] ? hash : 31 * hash + weight;
      }
      return hash;
    }

    private final class Cursor {
      private final String text;
      private int at;
      private int[] units = NONE;
      private int taken;

      Cursor(String text, int at) {
        this.text = text;
        this.at = at;
      }

      /** The next weight, or -1 at the end. */
      int next() {
        while (taken == units.length) {
          if (at == text.length()) {
            return -1;
          }
          units = advance();
          taken = 0;
        }
        return units[taken++];
      }

      private int[] advance() {
        int c = text.codePointAt(at);
        if (starters.get(c)) {
          for (int end = Math.min(at + 4, text.length()); end > at + 1; end--) {
            int[] together = contractions.get(text.substring(at, end));
            if (together != null) {
              at = end;
              return together;
            }
          }
        }
        at += Character.charCount(c);
        return of(c);
      }
    }
  }
}
