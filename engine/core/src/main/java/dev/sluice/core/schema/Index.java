package dev.sluice.core.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An index of a table.
 *
 * @param name {@code PRIMARY} for the primary key
 * @param unique whether two rows cannot share its value
 * @param ordered whether it is an ordinary B-tree over plain columns
 * @param parts its columns in order, without expressions
 * @param descending the columns of a unique index that it sorts downward; absent if there are none
 */
public record Index(
    String name,
    boolean unique,
    boolean ordered,
    List<Part> parts,
    @Nullable List<String> descending) {
  public Index(String name, boolean unique, boolean ordered, List<Part> parts) {
    this(name, unique, ordered, parts, null);
  }

  /**
   * A column of an index.
   *
   * @param prefix the length of its indexed prefix, or 0 for the whole value
   */
  public record Part(String column, int prefix) {}

  public boolean primary() {
    return name.equals("PRIMARY");
  }

  public List<String> columns() {
    return parts.stream().map(Part::column).toList();
  }
}
