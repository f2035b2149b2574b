package dev.sluice.planning;

import dev.sluice.core.plan.Parent;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.Catalog;
import dev.sluice.database.CreateStatement;
import dev.sluice.database.Session;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Follows cascading foreign keys upward, to every table whose changes can reach a source table. */
final class Ancestry {
  private Ancestry() {}

  static List<Parent> of(Session source, TableName table) {
    Catalog catalog = new Catalog(source);
    Map<TableName, Parent> parents = new LinkedHashMap<>();
    Deque<TableName> children = new ArrayDeque<>(List.of(table));
    while (!children.isEmpty()) {
      for (CreateStatement.Cascade cascade :
          new CreateStatement(source, children.pop()).cascades()) {
        Parent known = parents.get(cascade.parent());
        if (known == null) {
          known =
              new Parent(
                  cascade.parent(), false, List.of(), catalog.table(cascade.parent()).orElse(null));
          if (known.schema() != null) {
            children.add(cascade.parent());
          }
        }
        List<String> columns =
            Stream.concat(
                    known.onUpdateOf().stream(),
                    cascade.onUpdate() ? cascade.columns().stream() : Stream.empty())
                .distinct()
                .toList();
        parents.put(
            known.table(),
            new Parent(
                known.table(), known.onDelete() || cascade.onDelete(), columns, known.schema()));
      }
    }
    return List.copyOf(parents.values());
  }
}
