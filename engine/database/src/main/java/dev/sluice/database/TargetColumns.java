package dev.sluice.database;

import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.TableName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The part of a {@link Dialect} that tells how a target's columns hold the source's values. */
public interface TargetColumns {
  /** The name that a new column gets. */
  String name(String wanted);

  /** Why no column can have this name, if none can. */
  Optional<String> whyUnfit(String name);

  /** Why no table can have this name, if none can. */
  Optional<String> whyUnfit(TableName name);

  /** The type that a new column gets for values of this type, as the catalog will describe it. */
  ColumnType typeFor(ColumnType produced);

  /**
   * The type in whose form a column's values are written and read. It is the produced type where
   * the column holds those values as they are, and otherwise the column's own.
   */
  ColumnType formOf(ColumnType column, ColumnType produced);

  /** The MySQL type whose values a column of this type has, if there is one. */
  Optional<ColumnType> inMySqlTerms(ColumnType column);

  /** The legacy character sets among these types that the target needs converted to Unicode. */
  Set<String> convertedCharsets(List<ColumnType> produced);

  /**
   * Says why the database cannot hold a value of an output, with a rule that mends it. Empty if it
   * can hold them all.
   */
  Optional<Function<Object, Optional<String>>> guard(Plan plan, Output output);
}
