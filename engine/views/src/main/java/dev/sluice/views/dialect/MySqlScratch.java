package dev.sluice.views.dialect;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.schema.TableName;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Session;
import dev.sluice.database.Sql;
import dev.sluice.database.store.StoreSchema;
import dev.sluice.views.program.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Types a SELECT over temporary tables. MySQL opens such a table only once in a statement. */
final class MySqlScratch implements Scratch {
  /** Some servers refuse a table without a primary key, or add one of their own. */
  private static final String KEY = "_sluice_row INT AUTO_INCREMENT PRIMARY KEY";

  private final Session session;
  private final Function<Field, String> definition;
  private final String database;
  private final List<String> made = new ArrayList<>();

  MySqlScratch(Session session, Function<Field, String> definition) {
    this.session = session;
    this.definition = definition;
    List<String> databases = new ArrayList<>(List.of(StoreSchema.DATABASE));
    databases.addAll(
        session.list(
            Sql.of("SELECT SCHEMA_NAME FROM information_schema.SCHEMATA LIMIT 20"),
            row -> row.getString(1)));
    this.database = databases.stream().filter(this::takesTemporaryTables).findFirst().orElse("");
  }

  @Override
  public boolean isUsable() {
    return !database.isEmpty();
  }

  @Override
  public String standIn(List<Field> columns) {
    return create(columns.stream().map(definition).collect(joining(", ", "(" + KEY + ", ", ")")));
  }

  @Override
  public List<Field> describe(String select) {
    String result = create("(" + KEY + ") AS " + select + " LIMIT 0");
    return session.list(
        Sql.of("SHOW FULL COLUMNS FROM " + result + " WHERE Field <> '_sluice_row'"),
        row -> new Field(row.getString(1), row.getString(2), row.getString(3), true, false));
  }

  @Override
  public void clear() {
    if (!made.isEmpty()) {
      session.execute("DROP TEMPORARY TABLE " + String.join(", ", made));
    }
    made.clear();
  }

  /** The grammar refuses the others by their names, and a stored function needs a database's. */
  @Override
  public boolean isSteady(String function) {
    return true;
  }

  private String create(String body) {
    String table = new TableName(database, "sluice_table" + made.size()).sql();
    session.execute("CREATE TEMPORARY TABLE " + table + " " + body);
    made.add(table);
    return table;
  }

  private boolean takesTemporaryTables(String candidate) {
    try {
      session.execute(
          "CREATE TEMPORARY TABLE " + TableName.quote(candidate) + ".sluice_probe (" + KEY + ")");
      return true;
    } catch (DatabaseException e) {
      if (e.connectionLost()) {
        throw e;
      }
      return false;
    }
  }
}
