package dev.sluice.database;

import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The part of a {@link Dialect} that writes DDL. Each result takes effect whole or not at all. */
public interface Ddl {
  /** One change to a table. */
  sealed interface Step {}

  /**
   * A new column.
   *
   * @param after the column that it follows where columns have places, or nothing for the first
   *     place; absent for the last
   */
  record AddColumn(Column column, @Nullable String after) implements Step {}

  record DropColumn(String name) implements Step {}

  /** Gives a column another name, type or nullability, and keeps its default and the like. */
  record ChangeColumn(Column was, Column now) implements Step {}

  /** Declares a column anew, under the same name. */
  record RedeclareColumn(Column was, Column now) implements Step {}

  record AddIndex(Index index) implements Step {}

  record DropIndex(String name) implements Step {}

  /** Replaces the primary key. */
  record Rekey(Index key) implements Step {}

  String createDatabase(String name);

  /** Takes a table with the types of the values that it is to hold. */
  String create(TableSchema table, String comment);

  String alter(TableName table, List<Step> steps);

  /** Whether an index on whole values would refuse no row of a table for its size. */
  boolean takesEveryRow(Index index, TableSchema table);

  /** A type as DDL. */
  String declare(ColumnType type);

  /** The expression for a column's text as it will compare once it has another type. */
  String collated(String column, ColumnType type);

  /** The limit that the server would meet in a statement of {@link #create}. It writes nothing. */
  Optional<String> rehearse(TableName table, String statement);
}
