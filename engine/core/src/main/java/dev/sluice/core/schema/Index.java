package dev.sluice.core.schema;

import java.util.List;

/**
 * An index of a table.
 *
 * @param name {@code PRIMARY} for the primary key
 * @param unique whether two rows cannot share its value
 * @param ordered whether it is an ordinary B-tree over plain columns
 * @param parts its columns in order, without expressions
 */
public record Index(String name, boolean unique, boolean ordered, List<Part> parts) {
  /** A column of an index, with the length of its indexed prefix, or 0 for the whole value. */
  public record Part(String column, int prefix) {}

  public boolean primary() {
    return name.equals("PRIMARY");
  }

  public List<String> columns() {
    return parts.stream().map(Part::column).toList();
  }
}
