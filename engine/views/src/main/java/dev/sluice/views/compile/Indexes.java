package dev.sluice.views.compile;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import dev.sluice.core.problem.Refusal;
import dev.sluice.views.dialect.IndexPart;
import dev.sluice.views.dialect.ViewDialect;
import dev.sluice.views.program.Field;
import dev.sluice.views.program.Program;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The indexes of one table that a view creates. */
final class Indexes {
  private static final int MOST_PARTS = 16;

  private final ViewDialect dialect;
  private final List<Field> primary;
  private final List<List<IndexPart>> others = new ArrayList<>();

  Indexes(ViewDialect dialect, List<Field> primary) {
    this.dialect = dialect;
    this.primary = primary;
  }

  static boolean canBePrimary(List<Field> key, ViewDialect dialect) {
    return key.size() <= MOST_PARTS
        && key.stream().noneMatch(field -> field.nullable() || dialect.wraps(field))
        && key.stream().mapToLong(Field::width).sum() <= Field.INDEX_BYTES;
  }

  /** As much of some columns as an index can hold, as DDL. */
  static String parts(List<IndexPart> wanted, ViewDialect dialect) {
    List<IndexPart> parts =
        wanted.stream().takeWhile(part -> !part.field().holdsShapes()).limit(MOST_PARTS).toList();
    if (parts.isEmpty()) {
      throw new Refusal(
          "No index can find rows by a value of the type " + wanted.get(0).field().type() + ".",
          "Join, group and partition by text or a number, as in CAST(x AS CHAR(100)).");
    }
    return dialect.index(parts);
  }

  /** The hint for an index that starts with these parts, which is added if there is none. */
  String force(List<IndexPart> parts) {
    if (Collections.indexOfSubList(IndexPart.plain(primary), parts) == 0) {
      return dialect.hint("PRIMARY");
    }
    int found = Iterables.indexOf(others, index -> Collections.indexOfSubList(index, parts) == 0);
    if (found < 0) {
      found = others.size();
      others.add(parts);
    }
    return dialect.hint(Program.INDEX + found);
  }

  /**
   * An ORDER BY that reads an alias by such an index. MySQL sorts unless the order names the whole
   * index.
   */
  String order(String alias, List<IndexPart> parts, boolean backwards) {
    return parts.stream()
        .map(
            part -> {
              String column = alias + "." + dialect.name(part.field());
              return (part.wrapped() ? dialect.wrap(part.field(), column) : column)
                  + (part.descending() || backwards ? " DESC" : "");
            })
        .collect(joining(", ", " ORDER BY ", ""));
  }

  String primaryKey() {
    return "PRIMARY KEY " + parts(IndexPart.plain(primary), dialect);
  }

  List<String> others() {
    return others.stream().map(index -> parts(index, dialect)).toList();
  }
}
