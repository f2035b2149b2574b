package dev.sluice.planning;

import dev.sluice.core.schema.TableSchema;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a target needs before a draft can be written to it.
 *
 * @param statements the DDL, or none
 * @param result the table as it will be afterwards, as far as a plan depends on it
 */
record TargetChange(List<String> statements, TableSchema result) {
  /** This change, and then one that was made for its result. */
  TargetChange then(TargetChange next) {
    return new TargetChange(
        Stream.concat(statements.stream(), next.statements.stream()).toList(), next.result);
  }
}
