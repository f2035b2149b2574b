package dev.sluice.database.postgres;

import com.google.common.collect.Iterables;
import dev.sluice.core.plan.Counters;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Ddl;
import dev.sluice.database.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * DDL for PostgreSQL. The statements of one change are sent together, and so are one transaction.
 */
record PostgresDdl(Session target) implements Ddl {
  /** An index refuses a row whose entry has over 2,704 bytes. */
  private static final int INDEX_BYTES = 2_600;

  @Override
  public String createDatabase(String name) {
    return "CREATE SCHEMA " + Quoting.name(name);
  }

  @Override
  public String create(TableSchema table, String comment) {
    String name = Quoting.name(table.name());
    StringJoiner body = new StringJoiner(", ");
    table
        .columns()
        .forEach(
            column ->
                body.add(
                    definition(
                        column.name(), PostgresTypes.holding(column.type()), column.nullable())));
    table.indexes().stream().filter(Index::primary).forEach(key -> body.add(primaryKey(key)));
    StringJoiner script = new StringJoiner("; ");
    script.add("CREATE TABLE " + name + " (" + body + ")");
    script.add("COMMENT ON TABLE " + name + " IS " + Quoting.text(comment));
    table.indexes().stream()
        .filter(index -> !index.primary() && takesEveryRow(index, table))
        .forEach(index -> script.add(createIndex(name, index)));
    return script.toString();
  }

  @Override
  public String alter(TableName table, List<Step> steps) {
    String name = Quoting.name(table);
    String altering = "ALTER TABLE " + name + " ";
    List<String> before = new ArrayList<>();
    List<String> clauses = new ArrayList<>();
    List<String> after = new ArrayList<>();
    for (Step step : steps) {
      if (step instanceof AddColumn add) {
        clauses.add(
            "ADD COLUMN "
                + definition(add.column().name(), add.column().type(), add.column().nullable()));
      } else if (step instanceof DropColumn drop) {
        clauses.add("DROP COLUMN " + Quoting.name(drop.name()));
      } else if (step instanceof ChangeColumn change) {
        if (!change.was().name().equals(change.now().name())) {
          before.add(
              altering
                  + "RENAME COLUMN "
                  + Quoting.name(change.was().name())
                  + " TO "
                  + Quoting.name(change.now().name()));
        }
        clauses.addAll(changes(change.now().name(), change.was(), change.now()));
      } else if (step instanceof RedeclareColumn column) {
        if (column.was().generated()) {
          clauses.add("ALTER COLUMN " + Quoting.name(column.was().name()) + " DROP EXPRESSION");
        }
        clauses.addAll(changes(column.was().name(), column.was(), column.now()));
      } else if (step instanceof AddIndex add) {
        after.add(createIndex(name, add.index()));
      } else if (step instanceof DropIndex drop) {
        before.add("DROP INDEX " + Quoting.name(new TableName(table.database(), drop.name())));
      } else if (step instanceof Rekey rekey) {
        before.add(altering + "DROP CONSTRAINT " + Quoting.name(primaryKeyName(name)));
        after.add(altering + "ADD " + primaryKey(rekey.key()));
      }
    }
    if (!clauses.isEmpty()) {
      before.add(altering + String.join(", ", clauses));
    }
    return String.join("; ", Iterables.concat(before, after));
  }

  @Override
  public String declare(ColumnType type) {
    return type.declaration();
  }

  /** Text compares by its bytes, whatever its type. */
  @Override
  public String collated(String column, ColumnType type) {
    return Quoting.name(column);
  }

  /** PostgreSQL takes as many columns as MySQL does, and has no limit on their declared widths. */
  @Override
  public Optional<String> rehearse(TableName table, String statement) {
    return Optional.empty();
  }

  private String primaryKeyName(String table) {
    return target
        .first(
            "SELECT conname FROM pg_constraint WHERE conrelid = ?::regclass AND contype = 'p'",
            table)
        .orElseThrow();
  }

  private static List<String> changes(String column, Column was, Column now) {
    String name = Quoting.name(column);
    List<String> clauses = new ArrayList<>();
    if (!was.type().equals(now.type())) {
      clauses.add(
          "ALTER COLUMN "
              + name
              + " TYPE "
              + now.type().declaration()
              + conversion(name, was.type(), now.type()));
    }
    if (was.nullable() != now.nullable()) {
      clauses.add("ALTER COLUMN " + name + (now.nullable() ? " DROP" : " SET") + " NOT NULL");
    }
    return clauses;
  }

  /** Nothing where the server converts by itself, which often spares it a rewrite of the table. */
  private static String conversion(String name, ColumnType from, ColumnType to) {
    if (kindOf(from).equals(kindOf(to))) {
      return "";
    }
    String text =
        from.family() == Family.BYTES ? "convert_from(" + name + ", 'UTF8')" : name + "::text";
    return " USING "
        + (to.family() == Family.BYTES
            ? "convert_to(" + text + ", 'UTF8')"
            : text + "::" + PostgresTypes.unsized(to));
  }

  /** The same for two types that can be assigned to each other. */
  private static String kindOf(ColumnType type) {
    return switch (type.family()) {
      case INTEGER, DECIMAL, REAL -> "number";
      case TEMPORAL -> type.sql() == SqlType.TIME ? "time" : "date";
      case TEXT, BYTES, PRINTED -> PostgresTypes.unsized(type);
    };
  }

  /** PostgreSQL cannot index the start of a value, as MySQL does with long ones. */
  @Override
  public boolean takesEveryRow(Index index, TableSchema table) {
    return index.columns().stream().allMatch(Counters::isCounter)
        || index.columns().stream()
                .map(name -> Column.find(table.columns(), name).orElseThrow().type())
                .mapToLong(PostgresDdl::mostBytes)
                .sum()
            <= INDEX_BYTES;
  }

  private static long mostBytes(ColumnType type) {
    return type.sql() == SqlType.GEOMETRY
        ? INDEX_BYTES + 1
        : 40
            + 4
                * Math.max(
                    type.length(),
                    type.sql() == SqlType.SET ? String.join(",", type.labels()).length() : 0);
  }

  /** The server names it, since an index's name must be unique in its whole schema. */
  private static String createIndex(String table, Index index) {
    return "CREATE INDEX ON " + table + " (" + Quoting.names(index.columns()) + ")";
  }

  private static String primaryKey(Index key) {
    return "PRIMARY KEY (" + Quoting.names(key.columns()) + ")";
  }

  private static String definition(String name, ColumnType type, boolean nullable) {
    return Quoting.name(name) + " " + type.declaration() + (nullable ? "" : " NOT NULL");
  }
}
