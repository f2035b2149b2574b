package dev.sluice.planning.view;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sluice.core.pipeline.OnePer;
import dev.sluice.core.pipeline.Spelling;
import dev.sluice.core.plan.OwnColumns;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Refusal;
import dev.sluice.views.bind.Printer;
import dev.sluice.views.dialect.ViewDialect;
import dev.sluice.views.program.Field;
import dev.sluice.views.program.Program;
import dev.sluice.views.syntax.Grammar;
import dev.sluice.views.syntax.Lexer;
import dev.sluice.views.syntax.Nodes;
import java.util.List;
import java.util.stream.Stream;

/**
 * The SELECT that a {@code one-per} means. It picks the same rows on any kind of target, as far as
 * that can tell texts apart as the source does.
 *
 * @param all the plan of the private table that has every kept row
 */
record Winners(OnePer onePer, Plan all, ViewDialect dialect) {
  /** A row with a NULL, or one that is marked as deleted, is no duplicate. */
  String select() {
    String same =
        key().stream().map(name -> "w." + name + " = p." + name).collect(joining(" AND "));
    return "SELECT p.* FROM %1$s p WHERE NOT (%2$s) OR EXISTS (SELECT 1 FROM (SELECT %3$s, ROW_NUMBER() OVER (PARTITION BY %4$s %5$s) AS sluice_place FROM %1$s WHERE %2$s) w WHERE w.sluice_place = 1 AND %6$s)"
        .formatted(
            table(),
            competes(),
            String.join(", ", key()),
            compared(),
            onePer.prefer().isEmpty() ? "" : "ORDER BY " + String.join(", ", preferences()),
            same);
  }

  /** Names the row that has won in place of another. */
  String probe() {
    String order =
        Stream.concat(preferences().stream(), key().stream().map(name -> name + " DESC"))
            .collect(joining(", "));
    return "SELECT CONCAT('The row ', %1$s, %2$s) FROM %3$s WHERE (%4$s) = (SELECT %4$s FROM %3$s p WHERE %5$s) AND %6$s ORDER BY %7$s LIMIT 1"
        .formatted(
            dialect.values().shown(dialect.shape(all).shownKey(), dialect::name),
            dialect
                .values()
                .literal(
                    " has the same " + String.join(", ", onePer.columns()) + ", and is preferred."),
            table(),
            compared(),
            Program.hasKey("p", key()),
            competes(),
            order);
  }

  private String table() {
    return dialect.base().name(all.target().name());
  }

  private List<String> key() {
    List<Field> key = dialect.shape(all).shownKey();
    if (key.isEmpty()) {
      throw new Refusal(
          "one-per needs a key that the table shows.",
          "Give the source a primary key, or write a select with ROW_NUMBER or GROUP BY.");
    }
    return key.stream().map(dialect::name).toList();
  }

  /** NULL is the lowest value, as on the source. */
  private List<String> preferences() {
    Grammar grammar = Grammar.of(dialect.base().kind());
    return Nodes.commas(Lexer.split(onePer.prefer(), grammar)).stream()
        .map(
            term -> {
              String text = Printer.MARKED.print(term);
              return grammar == Grammar.MYSQL || text.matches("(?is).*NULLS\\s+(FIRST|LAST)")
                  ? text
                  : text + (Iterables.getLast(term).is("DESC") ? " NULLS LAST" : " NULLS FIRST");
            })
        .toList();
  }

  private String competes() {
    return columns().stream()
            .map(field -> dialect.name(field) + " IS NOT NULL")
            .collect(joining(" AND "))
        + (all.marksDeletes() ? " AND " + OwnColumns.DELETED_AT.name() + " IS NULL" : "");
  }

  private String compared() {
    return columns().stream().map(this::compared).collect(joining(", "));
  }

  /**
   * Where the target's column has no collation, it leaves out the letter case and padding that the
   * source's would.
   */
  private String compared(Field field) {
    String collation =
        all.outputs().stream()
            .filter(output -> field.collation() == null && output.name().equals(field.name()))
            .flatMap(output -> Stream.ofNullable(output.produced().collation()))
            .findFirst()
            .orElse("nopad");
    String trimmed =
        collation.matches(".*(nopad|0900).*")
            ? dialect.name(field)
            : "rtrim(" + dialect.name(field) + ")";
    return collation.endsWith("_ci") ? "lower(" + trimmed + ")" : trimmed;
  }

  private List<Field> columns() {
    List<Field> known = dialect.shape(all).shown();
    return onePer.columns().stream()
        .map(
            name ->
                known.stream()
                    .filter(field -> field.name().equalsIgnoreCase(name))
                    .findFirst()
                    .orElseThrow(
                        () ->
                            new Refusal(
                                "The clean row has no column " + name + " for one-per.",
                                Spelling.hint(name, Lists.transform(known, Field::name)))))
        .toList();
  }
}
