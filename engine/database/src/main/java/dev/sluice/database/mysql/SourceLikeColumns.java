package dev.sluice.database.mysql;

import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.TargetColumns;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A MySQL target has the source's own names and types, and holds every value. */
final class SourceLikeColumns implements TargetColumns {
  @Override
  public String name(String wanted) {
    return wanted;
  }

  @Override
  public Optional<String> whyUnfit(String name) {
    return Optional.empty();
  }

  @Override
  public Optional<String> whyUnfit(TableName name) {
    return Optional.empty();
  }

  @Override
  public ColumnType typeFor(ColumnType produced) {
    return produced;
  }

  @Override
  public ColumnType formOf(ColumnType column, ColumnType produced) {
    return column;
  }

  @Override
  public Optional<ColumnType> inMySqlTerms(ColumnType column) {
    return Optional.of(column);
  }

  @Override
  public Set<String> convertedCharsets(List<ColumnType> produced) {
    return Set.of();
  }

  @Override
  public Optional<Function<Object, Optional<String>>> guard(Plan plan, Output output) {
    return Optional.empty();
  }
}
