package dev.sluice.views.syntax;

import dev.sluice.core.schema.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT, or several under UNION ALL. As a node it is a subquery, with its parentheses.
 *
 * @param names those that a WITH gives its columns, or none
 */
public record Query(List<Select> branches, List<String> names) implements Node {
  /** One SELECT. A clause that is absent is empty. */
  public record Select(
      boolean distinct,
      List<Item> items,
      List<From> from,
      List<Node> where,
      List<List<Node>> groupBy,
      List<Node> having,
      List<List<Node>> orderBy,
      List<Node> limit) {}

  /** A column of the result. */
  public record Item(List<Node> value, String name) {}

  /**
   * A table, or else a derived table.
   *
   * @param using the columns that it is joined by, in place of an ON
   */
  public record From(
      @Nullable TableName table,
      @Nullable Query derived,
      String alias,
      boolean left,
      List<Node> on,
      List<String> using) {}
}
