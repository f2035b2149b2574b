package dev.sluice.database.mysql;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.plan.OwnColumns;
import dev.sluice.core.plan.Shard;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.CreateStatement;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Ddl;
import dev.sluice.database.Grants;
import dev.sluice.database.Session;
import dev.sluice.database.Sql;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** DDL for MySQL and MariaDB. Each change is one statement. */
record MySqlDdl(Session target) implements Ddl {
  /** Names, keys, columns and rows that are too long or too many. Other errors may not recur. */
  private static final Set<Integer> LIMITS =
      Set.of(1059, 1069, 1070, 1071, 1074, 1103, 1117, 1118, 1166, 1167, 1170, 1709);

  private static final int NO_SUCH_DATABASE = 1049;

  @Override
  public String createDatabase(String name) {
    return "CREATE DATABASE IF NOT EXISTS " + TableName.quote(name);
  }

  @Override
  public String create(TableSchema table, String comment) {
    String body =
        Stream.concat(
                table.columns().stream().map(MySqlDdl::definition),
                table.indexes().stream().map(MySqlDdl::definition))
            .collect(joining(", "));
    return "CREATE TABLE "
        + table.name().sql()
        + " ("
        + body
        + ") ENGINE = InnoDB COMMENT '"
        + comment
        + "'";
  }

  @Override
  public String alter(TableName table, List<Step> steps) {
    return steps.stream()
        .map(step -> clause(table, step))
        .collect(joining(", ", "ALTER TABLE " + table.sql() + " ", ""));
  }

  /** It refuses the index instead. */
  @Override
  public boolean takesEveryRow(Index index, TableSchema table) {
    return true;
  }

  @Override
  public String declare(ColumnType type) {
    return type.toString();
  }

  @Override
  public String collated(String column, ColumnType type) {
    return "CONVERT(%s USING %s) COLLATE %s"
        .formatted(TableName.quote(column), type.charset(), type.collation());
  }

  /** Creates a temporary table, which belongs to this session alone, and is not logged. */
  @Override
  public Optional<String> rehearse(TableName table, String statement) {
    String creating = "CREATE TABLE " + table.sql();
    return statement.startsWith(creating)
        ? refusal(table, statement.substring(creating.length()))
        : Optional.empty();
  }

  /** MySQL wants the database to exist, so any other that the account may use will do. */
  private Optional<String> refusal(TableName table, String body) {
    Set<String> databases = new LinkedHashSet<>(List.of(table.database()));
    databases.addAll(
        target.list(
            Sql.of("SELECT SCHEMA_NAME FROM information_schema.SCHEMATA LIMIT 20"),
            row -> row.getString(1)));
    for (String database : databases) {
      String name = new TableName(database, table.table()).sql();
      try {
        target.execute("CREATE TEMPORARY TABLE " + name + body);
        target.execute("DROP TEMPORARY TABLE " + name);
        return Optional.empty();
      } catch (DatabaseException e) {
        if (e.connectionLost()) {
          throw e;
        }
        if (e.code() != NO_SUCH_DATABASE && !Grants.denied(e)) {
          return Optional.ofNullable(e.getMessage()).filter(any -> LIMITS.contains(e.code()));
        }
      }
    }
    return Optional.empty();
  }

  private String clause(TableName table, Step step) {
    if (step instanceof AddColumn add) {
      String after = add.after();
      return "ADD COLUMN "
          + definition(add.column())
          + (after == null ? "" : after.isEmpty() ? " FIRST" : " AFTER " + TableName.quote(after));
    } else if (step instanceof DropColumn drop) {
      return "DROP COLUMN " + TableName.quote(drop.name());
    } else if (step instanceof ChangeColumn change) {
      return redefinition(
          change.was(), change.now(), new CreateStatement(target, table).attributes(change.was()));
    } else if (step instanceof RedeclareColumn column) {
      return "MODIFY " + definition(column.now());
    } else if (step instanceof AddIndex add) {
      return "ADD " + definition(add.index());
    } else if (step instanceof DropIndex drop) {
      return "DROP INDEX " + TableName.quote(drop.name());
    }
    return "DROP PRIMARY KEY, ADD " + definition(((Rekey) step).key());
  }

  private static String definition(Column column) {
    return TableName.quote(column.name())
        + " "
        + column.type()
        + (column.nullable() ? " NULL" : " NOT NULL")
        + (OwnColumns.KEY.contains(column) ? " DEFAULT 0" : "")
        + (OwnColumns.KEY.contains(column) || column.name().equals(Shard.COLUMN)
            ? " /*!80023 INVISIBLE */ /*M!100303 INVISIBLE */"
            : "");
  }

  private static String definition(Index index) {
    return index.parts().stream()
        .map(
            part ->
                TableName.quote(part.column())
                    + (part.prefix() > 0 ? "(" + part.prefix() + ")" : ""))
        .collect(
            joining(
                ", ",
                index.primary() ? "PRIMARY KEY (" : "KEY " + TableName.quote(index.name()) + " (",
                ")"));
  }

  /** The clause that changes a column, and keeps its attributes, in which a CHECK may name it. */
  private static String redefinition(Column was, Column now, String attributes) {
    String name = TableName.quote(was.name());
    return was.name().equals(now.name())
        ? "MODIFY " + definition(now) + attributes
        : "CHANGE "
            + name
            + " "
            + definition(now)
            + attributes.replace(name, TableName.quote(now.name()));
  }
}
