package dev.sluice.planning.source;

import com.google.common.collect.Lists;
import dev.sluice.core.schema.Column;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Guesses which columns were renamed between two schemas, where no binlog says so. Each add, drop,
 * rename and change of type is one step, and a likely history is a short one.
 */
public final class RenameGuess {
  private final List<Column> before;
  private final List<Column> after;

  /** The fewest steps between the first i and j columns, and between the last ones. */
  private final int[][] ahead;

  private final int[][] behind;

  public RenameGuess(List<Column> before, List<Column> after) {
    this.before = before;
    this.after = after;
    this.ahead = steps(before, after);
    this.behind = steps(Lists.reverse(before), Lists.reverse(after));
  }

  /** The other names that a former column may have now. It errs on the side of naming one. */
  public List<String> possibleNames(String former) {
    int i = Column.indexOf(before, former);
    return IntStream.range(0, after.size())
        .filter(j -> !after.get(j).name().equalsIgnoreCase(former) && detour(i, j) <= 1)
        .mapToObj(j -> after.get(j).name())
        .toList();
  }

  /** The name that a new column most likely had: that of a column of its type, in its place. */
  public Optional<String> formerName(String present) {
    int j = Column.indexOf(after, present);
    List<String> names =
        IntStream.range(0, before.size())
            .filter(i -> detour(i, j) == 0 && before.get(i).type().equals(after.get(j).type()))
            .mapToObj(i -> before.get(i).name())
            .toList();
    return names.size() == 1 ? Optional.of(names.get(0)) : Optional.empty();
  }

  /** How many steps longer than the shortest a history is in which column i became column j. */
  private int detour(int i, int j) {
    return ahead[i][j]
        + distance(before.get(i), after.get(j))
        + behind[before.size() - i - 1][after.size() - j - 1]
        - ahead[before.size()][after.size()];
  }

  private static int[][] steps(List<Column> from, List<Column> to) {
    int[][] steps = new int[from.size() + 1][to.size() + 1];
    for (int i = 0; i <= from.size(); i++) {
      for (int j = 0; j <= to.size(); j++) {
        steps[i][j] =
            i == 0 || j == 0
                ? i + j
                : Math.min(
                    steps[i - 1][j - 1] + distance(from.get(i - 1), to.get(j - 1)),
                    1 + Math.min(steps[i - 1][j], steps[i][j - 1]));
      }
    }
    return steps;
  }

  private static int distance(Column from, Column to) {
    return (from.name().equalsIgnoreCase(to.name()) ? 0 : 1)
        + (from.type().equals(to.type()) ? 0 : 1);
  }
}
