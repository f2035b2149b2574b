package dev.sluice.planning.source;

import static java.util.Objects.requireNonNull;

import dev.sluice.core.plan.ForeignKey;
import dev.sluice.core.plan.Parent;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.Catalog;
import dev.sluice.database.CreateStatement;
import dev.sluice.database.Grants;
import dev.sluice.database.Session;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Follows cascading foreign keys upward, to every table whose changes can reach a source table. */
public record Ancestry(List<Parent> parents, List<TableName> unreadable) {
  /** The cascades above an unreadable parent are unknown. */
  public static Ancestry of(Session source, TableName table) {
    Catalog catalog = new Catalog(source);
    Map<TableName, Parent> parents = new LinkedHashMap<>();
    List<TableName> unreadable = new ArrayList<>();
    Deque<TableName> children = new ArrayDeque<>(List.of(table));
    while (!children.isEmpty()) {
      for (CreateStatement.Cascade cascade :
          new CreateStatement(source, children.pop()).cascades()) {
        TableName name = cascade.parent();
        Parent known = parents.get(name);
        if (known == null) {
          known = new Parent(name, false, List.of(), catalog.table(name).orElse(null), List.of());
          if (!Grants.allow(source, "SELECT * FROM " + name.sql())) {
            unreadable.add(name);
          } else if (known.schema() != null) {
            children.add(name);
          }
        }
        ForeignKey key = cascade.key();
        List<String> columns =
            Stream.concat(
                    known.onUpdateOf().stream(),
                    key.onUpdate() != ForeignKey.Action.NONE
                        ? key.referenced().stream()
                        : Stream.empty())
                .distinct()
                .toList();
        parents.put(
            name,
            new Parent(
                name,
                known.onDelete() || key.onDelete() != ForeignKey.Action.NONE,
                columns,
                known.schema(),
                Stream.concat(requireNonNull(known.keys()).stream(), Stream.of(key))
                    .distinct()
                    .toList()));
      }
    }
    return new Ancestry(List.copyOf(parents.values()), unreadable);
  }
}
