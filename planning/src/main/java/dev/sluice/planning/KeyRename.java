package dev.sluice.planning;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Carries a renamed key column over to the target, where a second column could not take its place.
 */
final class KeyRename {
  private KeyRename() {}

  static TargetChange follow(Draft draft, TableSchema target, @Nullable Plan previous) {
    Map<String, String> newNames = newNames(draft, target, previous);
    List<String> statements = new ArrayList<>();
    newNames.forEach(
        (was, now) ->
            statements.add(
                "ALTER TABLE %s RENAME COLUMN %s TO %s"
                    .formatted(target.name().sql(), TableName.quote(was), TableName.quote(now))));
    UnaryOperator<String> newName = name -> newNames.getOrDefault(name, name);
    return new TargetChange(
        statements,
        target.reshaped(
            target.columns().stream().map(column -> renamed(column, newName)).toList(),
            target.indexes().stream().map(index -> renamed(index, newName)).toList()));
  }

  /**
   * A key column was renamed if its name left the source as a new one took its place in the key.
   */
  private static Map<String, String> newNames(
      Draft draft, TableSchema target, @Nullable Plan previous) {
    if (previous == null || previous.keySize() != draft.keySize()) {
      return Map.of();
    }
    Map<String, String> newNames = new LinkedHashMap<>();
    for (int i = 0; i < draft.keySize(); i++) {
      String was = previous.keyColumns().get(i).name();
      String now = draft.key().get(i).name();
      if (Column.indexOf(draft.source().columns(), was) < 0
          && Column.indexOf(previous.source().columns(), now) < 0
          && Column.indexOf(target.columns(), now) < 0) {
        Column.find(target.columns(), was).ifPresent(column -> newNames.put(column.name(), now));
      }
    }
    return newNames;
  }

  private static Column renamed(Column column, UnaryOperator<String> newName) {
    return new Column(
        newName.apply(column.name()), column.type(), column.nullable(), column.fill());
  }

  private static Index renamed(Index index, UnaryOperator<String> newName) {
    List<Index.Part> parts =
        index.parts().stream()
            .map(part -> new Index.Part(newName.apply(part.column()), part.prefix()))
            .toList();
    return new Index(index.name(), index.unique(), index.ordered(), parts);
  }
}
