package dev.sluice.planning.shaping;

import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableSchema;
import java.util.List;

/**
 * What a target needs before a draft can be written to it.
 *
 * @param statements the DDL, or none
 * @param result the table as it will be afterwards, as far as a plan depends on it
 * @param emptied columns that Sluice wrote and the rules no longer give, and that stay
 * @param conversions the changes of type that the present values may not survive
 * @param rekeyed whether the table gets another primary key
 */
public record TargetChange(
    List<String> statements,
    TableSchema result,
    List<String> emptied,
    List<Conversion> conversions,
    boolean rekeyed) {
  /** A column as it is, and as it is to be. */
  record Conversion(Column from, Column to, boolean inKey) {}

  TargetChange(List<String> statements, TableSchema result) {
    this(statements, result, List.of(), List.of(), false);
  }
}
