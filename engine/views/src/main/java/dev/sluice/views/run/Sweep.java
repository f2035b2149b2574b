package dev.sluice.views.run;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.plan.KeyOrder;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.ValueJson;
import dev.sluice.database.Catalog;
import dev.sluice.database.ColumnReader;
import dev.sluice.database.KeyConditions;
import dev.sluice.database.Session;
import dev.sluice.database.Sql;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.Views;
import dev.sluice.views.dialect.ViewDialect;
import dev.sluice.views.program.Program;
import java.util.List;
import java.util.Map;

/** Queues the next rows of a build, as if they had just been inserted. */
record Sweep(Store store, Build build, int rows) {
  /** Returns false if there are none left. Takes the view's row as it is now. */
  boolean next(Views.Row row) {
    if (row.sweep() == build.program().sweeps().size()) {
      return false;
    }
    Session session = store.session();
    Program.Input input = build.program().sweeps().get(row.sweep());
    TableSchema table =
        new Catalog(session)
            .table(input.table())
            .orElseThrow(() -> new IllegalStateException(input.table() + " is missing"));
    List<Column> key =
        table.keys().get(0).columns().stream()
            .map(name -> Column.find(table.columns(), name).orElseThrow())
            .toList();
    KeyConditions conditions = session.dialect().keys(key, KeyOrder.plain(key.size()), Map.of());
    ColumnReader reader = session.dialect().reader(key, Map.of());
    Sql range = Sql.of(" FROM " + session.name(input.table()) + " s WHERE ");
    String after = row.sweepAfter();
    if (after == null) {
      range.add("TRUE");
    } else {
      conditions.after(range, ValueJson.readKeys(after, key).get(0));
    }
    ViewDialect.of(session)
        .server(session)
        .inUtc(
            () -> {
              List<Key> last =
                  session.list(
                      Sql.of(
                          "SELECT "
                              + reader.selectList()
                              + range.text()
                              + key.stream()
                                  .map(column -> "s." + session.dialect().quote(column.name()))
                                  .collect(
                                      joining(
                                          ", ", " ORDER BY ", " LIMIT 1 OFFSET " + (rows - 1)))),
                      result -> new Key(reader.read(result)));
              last.forEach(end -> conditions.upTo(range.add(" AND "), end));
              session.executeWithoutTimeout(build.sql(input.capture()) + "1" + range.text());
              store
                  .views()
                  .orElseThrow()
                  .advance(
                      row.target(),
                      row.sweep() + (last.isEmpty() ? 1 : 0),
                      last.isEmpty() ? null : ValueJson.writeKeys(last),
                      last.isEmpty() ? 0 : rows);
            });
    return true;
  }
}
