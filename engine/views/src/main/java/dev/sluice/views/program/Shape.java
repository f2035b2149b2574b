package dev.sluice.views.program;

import dev.sluice.core.schema.TableName;
import java.util.List;

/**
 * What a view knows of a table that it reads.
 *
 * @param key the columns in which any two rows differ; they may be NULL in a view
 */
public record Shape(TableName table, List<Field> fields, List<String> key) {

  public List<Field> shown() {
    return fields.stream().filter(field -> !field.hidden()).toList();
  }

  /** The key's columns, or none if users cannot see all of them. */
  public List<Field> shownKey() {
    List<Field> found =
        key.stream()
            .flatMap(name -> shown().stream().filter(field -> field.name().equalsIgnoreCase(name)))
            .toList();
    return found.size() == key.size() ? found : List.of();
  }
}
