package dev.sluice.core.pipeline;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.function.Function;

/** Finds the name that a misspelt one was meant to be. */
public final class Spelling {
  private Spelling() {}

  /** "Did you mean ...?" where a name is near, and otherwise the list of names. */
  public static String hint(String written, Collection<String> names) {
    String lower = written.toLowerCase(Locale.ROOT);
    Function<String, Integer> distance = name -> distance(lower, name.toLowerCase(Locale.ROOT));
    return names.stream()
        .filter(name -> Math.abs(name.length() - written.length()) <= 3)
        .min(Comparator.comparing(distance))
        .filter(
            name ->
                distance.apply(name)
                    <= Math.max(written.length() < 4 ? 1 : 2, written.length() / 3))
        .map(name -> "Did you mean " + name + "?")
        .orElseGet(() -> "Choose from: " + names.stream().limit(30).collect(joining(", ")) + ".");
  }

  /** Two neighbouring letters that change places count as one slip. */
  private static int distance(String from, String to) {
    int[][] costs = new int[from.length() + 1][to.length() + 1];
    for (int i = 0; i <= from.length(); i++) {
      for (int j = 0; j <= to.length(); j++) {
        if (i == 0 || j == 0) {
          costs[i][j] = i + j;
          continue;
        }
        int replace = costs[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        costs[i][j] = Math.min(replace, 1 + Math.min(costs[i - 1][j], costs[i][j - 1]));
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          costs[i][j] = Math.min(costs[i][j], costs[i - 2][j - 2] + 1);
        }
      }
    }
    return costs[from.length()][to.length()];
  }
}
