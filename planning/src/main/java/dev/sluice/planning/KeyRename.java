package dev.sluice.planning;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Carries a renamed key column over to the target, where a second column could not take its place.
 */
final class KeyRename {
  private KeyRename() {}

  static TargetChange follow(Draft draft, TableSchema target, @Nullable Plan previous) {
    Map<String, String> newNames = new LinkedHashMap<>();
    for (int i = 0;
        previous != null && previous.keySize() == draft.keySize() && i < draft.keySize();
        i++) {
      String was = previous.keyColumns().get(i).name();
      String now = draft.key().get(i).name();
      if (Column.indexOf(draft.source().columns(), was) < 0
          && Column.indexOf(previous.source().columns(), now) < 0
          && Column.indexOf(target.columns(), now) < 0) {
        Column.find(target.columns(), was).ifPresent(column -> newNames.put(column.name(), now));
      }
    }
    UnaryOperator<String> renamed = name -> newNames.getOrDefault(name, name);
    return new TargetChange(
        newNames.entrySet().stream()
            .map(
                name ->
                    "ALTER TABLE "
                        + target.name().sql()
                        + " RENAME COLUMN "
                        + TableName.quote(name.getKey())
                        + " TO "
                        + TableName.quote(name.getValue()))
            .toList(),
        target.reshaped(
            target.columns().stream()
                .map(
                    column ->
                        new Column(
                            renamed.apply(column.name()),
                            column.type(),
                            column.nullable(),
                            column.fill()))
                .toList(),
            target.indexes().stream()
                .map(
                    index ->
                        new Index(
                            index.name(),
                            index.unique(),
                            index.ordered(),
                            index.parts().stream()
                                .map(
                                    part ->
                                        new Index.Part(renamed.apply(part.column()), part.prefix()))
                                .toList()))
                .toList()));
  }
}
