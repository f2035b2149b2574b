package dev.sluice.views.dialect;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.database.Dialect;
import dev.sluice.database.Session;
import dev.sluice.views.program.Field;
import dev.sluice.views.program.Shape;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The statements of a view's steps, as one kind of server takes them. */
public interface ViewDialect {
  static ViewDialect of(Account.Kind kind) {
    return switch (kind) {
      case MYSQL -> new MySqlViews();
      case POSTGRESQL -> new PostgresViews();
    };
  }

  static ViewDialect of(Session session) {
    return of(session.dialect().kind());
  }

  Dialect base();

  ViewValues values();

  /** Runs what is particular to this kind of server on a session. */
  ViewServer server(Session session);

  /** Takes a session from {@link ViewServer#asWritten}. */
  Scratch scratch(Session session);

  /** A column of a table that a view reads. */
  Field field(Column column);

  default Shape shape(Plan plan) {
    return new Shape(
        plan.target().name(),
        plan.target().columns().stream().map(this::field).toList(),
        plan.targetKey());
  }

  default String name(Field field) {
    return base().quote(field.name());
  }

  /** A column's definition in a CREATE TABLE. */
  String definition(Field field);

  /** That of a column which {@code *} is to leave out, if the server can. */
  String hiddenDefinition(Field field);

  /** What follows the definition of a column that numbers its rows. */
  String numbering();

  /** Whether its own index cannot find every value of a column, NULL included. */
  boolean wraps(Field field);

  /** A value of such a column, in a form that an index can find. */
  String wrap(Field field, String value);

  /** The start of an index that serves {@link #same} on some columns. */
  default List<IndexPart> finding(List<Field> fields) {
    return fields.stream()
        .distinct()
        .map(field -> new IndexPart(field, false, wraps(field)))
        .toList();
  }

  /** The start of an index that serves a SELECT's equalities on some columns. */
  List<IndexPart> linking(List<Field> fields);

  /**
   * A condition that follows from the equality of a column and a value, where that index needs one.
   */
  Optional<String> implied(Field field, String column, Field valueType, String value);

  /** The condition that a column has a value, or is NULL as that value is. */
  String same(Field field, String column, String value);

  /**
   * As much of some columns as an index can hold, as DDL. It starts with {@link #finding} or {@link
   * #linking}.
   */
  String index(List<IndexPart> parts);

  /** What follows a table's alias to have it read by one index. */
  String hint(String index);

  /** A join that reads its table once for each row before it. The table is given with its alias. */
  String join(boolean left, String table, String alias, String on);

  /** Deletes the rows of a table that a FROM clause finds under the alias s. */
  String delete(String table, String rows);

  /** Adds some columns of the alias q to those of the same names in such rows. */
  String add(String table, String rows, List<Field> columns);

  /** The definitions of a queue's columns _tag, _n, _at, _sign and _digest. */
  String queueColumns();

  /** The tag of the rows that this transaction queues. */
  String tag();

  /** The values that a queued row gets without a default, by column. */
  Map<String, String> stamp();

  /** The Unix time, in whole seconds. */
  String now();

  /**
   * A value from a column of totals, in the type that the server's own SUM has for what was summed.
   */
  String sum(Field summed, Field totals, String value);

  /** The aggregates whose result holds a whole group, in upper case. */
  Set<String> lists();
}
