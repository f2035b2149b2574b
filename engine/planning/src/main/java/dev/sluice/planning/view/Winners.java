package dev.sluice.planning.view;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.pipeline.OnePer;
import dev.sluice.core.pipeline.Spelling;
import dev.sluice.core.plan.OwnColumns;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.TableName;
import dev.sluice.views.program.Field;
import dev.sluice.views.program.Program;
import dev.sluice.views.program.Shape;
import java.util.List;
import java.util.stream.Stream;

/**
 * The SELECT that a {@code one-per} means.
 *
 * @param all the private table that has every kept row
 */
record Winners(OnePer onePer, Shape all) {
  /** A row with a NULL, or one that is marked as deleted, is no duplicate. */
  String select() {
    String key = all.key().stream().map(TableName::quote).collect(joining(", "));
    String same =
        all.key().stream()
            .map(TableName::quote)
            .map(name -> "w." + name + " = p." + name)
            .collect(joining(" AND "));
    if (all.shownKey().isEmpty()) {
      throw new Refusal(
          "one-per needs a key that the table shows.",
          "Give the source a primary key, or write a select with ROW_NUMBER or GROUP BY.");
    }
    return "SELECT p.* FROM %1$s p WHERE NOT (%2$s) OR EXISTS (SELECT 1 FROM (SELECT %3$s, ROW_NUMBER() OVER (PARTITION BY %4$s %5$s) AS sluice_place FROM %1$s WHERE %2$s) w WHERE w.sluice_place = 1 AND %6$s)"
        .formatted(
            all.table().sql(),
            competes(),
            key,
            String.join(", ", columns()),
            onePer.prefer().isEmpty() ? "" : "ORDER BY " + onePer.prefer(),
            same);
  }

  /** Names the row that has won in place of another. */
  String probe() {
    String order =
        Stream.concat(
                Stream.of(onePer.prefer()).filter(text -> !text.isEmpty()),
                all.key().stream().map(name -> TableName.quote(name) + " DESC"))
            .collect(joining("\n, "));
    return "SELECT CONCAT('The row ', %1$s, %2$s) FROM %3$s WHERE (%4$s) = (SELECT %4$s FROM %3$s p WHERE %5$s) AND %6$s ORDER BY %7$s LIMIT 1"
        .formatted(
            Field.shown(all.shownKey(), Field::sql),
            Field.literal(
                " has the same " + String.join(", ", onePer.columns()) + ", and is preferred."),
            all.table().sql(),
            String.join(", ", columns()),
            Program.hasKey("p", all.shownKey()),
            competes(),
            order);
  }

  private String competes() {
    boolean marks =
        all.fields().stream().anyMatch(field -> field.name().equals(OwnColumns.DELETED_AT.name()));
    return columns().stream().map(name -> name + " IS NOT NULL").collect(joining(" AND "))
        + (marks ? " AND " + OwnColumns.DELETED_AT.name() + " IS NULL" : "");
  }

  private List<String> columns() {
    List<String> known = all.shown().stream().map(Field::name).toList();
    for (String name : onePer.columns()) {
      if (known.stream().noneMatch(name::equalsIgnoreCase)) {
        throw new Refusal(
            "The clean row has no column " + name + " for one-per.", Spelling.hint(name, known));
      }
    }
    return onePer.columns().stream().map(TableName::quote).toList();
  }
}
