package dev.sluice.file;

import dev.sluice.core.problem.Problem;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The problems found so far. A problem that a YAML alias repeats is kept once. */
final class Problems {
  private final Set<Problem> found = new LinkedHashSet<>();

  void add(int line, String cause, String remedy) {
    found.add(new Problem(line, cause, remedy));
  }

  List<Problem> byLine() {
    return found.stream().sorted(Comparator.comparingInt(Problem::line)).toList();
  }
}
