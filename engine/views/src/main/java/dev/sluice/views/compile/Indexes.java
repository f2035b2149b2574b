package dev.sluice.views.compile;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import dev.sluice.core.problem.Refusal;
import dev.sluice.views.program.Field;
import dev.sluice.views.program.Program;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The indexes of one table that a view creates. */
final class Indexes {
  private static final int MOST_BYTES = 3_000;
  private static final int MOST_PARTS = 16;

  /** A column of an index. */
  record Part(Field field, boolean descending) {
    static List<Part> of(List<Field> fields) {
      return fields.stream().distinct().map(field -> new Part(field, false)).toList();
    }
  }

  private final List<Field> primary;
  private final List<List<Part>> others = new ArrayList<>();

  Indexes(List<Field> primary) {
    this.primary = primary;
  }

  static boolean canBePrimary(List<Field> key) {
    return key.size() <= MOST_PARTS
        && key.stream().noneMatch(Field::nullable)
        && key.stream().mapToLong(Field::width).sum() <= MOST_BYTES;
  }

  /**
   * As much of some columns as an index can hold. Each wide one gets an equal prefix if need be.
   */
  static String parts(List<Part> wanted) {
    List<Part> parts =
        wanted.stream().takeWhile(part -> !part.field.holdsShapes()).limit(MOST_PARTS).toList();
    if (parts.isEmpty()) {
      throw new Refusal(
          "No index can find rows by a value of the type " + wanted.get(0).field.type() + ".",
          "Join, group and partition by text or a number, as in CAST(x AS CHAR(100)).");
    }
    boolean fits = parts.stream().mapToLong(part -> part.field.width()).sum() <= MOST_BYTES;
    int share = MOST_BYTES / parts.size();
    return parts.stream()
        .map(
            part ->
                part.field.sql()
                    + (part.field.width() > share && (!fits || part.field.width() > MOST_BYTES)
                        ? "(" + Math.min(191, share / 4) + ")"
                        : "")
                    + (part.descending ? " DESC" : ""))
        .collect(joining(", ", "(", ")"));
  }

  /** The hint for an index that starts with these parts, which is added if there is none. */
  String force(List<Part> parts) {
    if (Collections.indexOfSubList(Part.of(primary), parts) == 0) {
      return " FORCE INDEX (PRIMARY)";
    }
    int found = Iterables.indexOf(others, index -> Collections.indexOfSubList(index, parts) == 0);
    if (found < 0) {
      found = others.size();
      others.add(parts);
    }
    return " FORCE INDEX (" + Program.INDEX + found + ")";
  }

  List<String> definitions() {
    return Stream.concat(
            Stream.of("PRIMARY KEY " + parts(Part.of(primary))),
            IntStream.range(0, others.size())
                .mapToObj(i -> "KEY " + Program.INDEX + i + " " + parts(others.get(i))))
        .toList();
  }
}
