package dev.sluice.core.pipeline;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;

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

  private static int distance(String from, String to) {
    int[] costs = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = costs[0];
      costs[0] = i;
      for (int j = 1; j <= to.length(); j++) {
        int replace = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = costs[j];
        costs[j] = Math.min(replace, 1 + Math.min(costs[j], costs[j - 1]));
      }
    }
    return costs[to.length()];
  }
}
