package dev.sluice.views.dialect;

import dev.sluice.views.program.Field;
import java.util.List;

/**
 * A column of an index.
 *
 * @param wrapped whether the index holds {@link ViewDialect#wrap} of it
 */
public record IndexPart(Field field, boolean descending, boolean wrapped) {

  public static List<IndexPart> plain(List<Field> fields) {
    return fields.stream().distinct().map(field -> new IndexPart(field, false, false)).toList();
  }
}
