package dev.sluice.database;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.Values;
import java.util.List;

/** WHERE conditions on a key, in the forms that both servers turn into index ranges. */
public final class KeyConditions {
  private final List<Column> columns;

  public KeyConditions(List<Column> keyColumns) {
    this.columns = keyColumns;
  }

  /** Splits keys into lists that one statement can take. */
  public List<List<Key>> statements(List<Key> keys) {
    boolean small = columns.size() == 1 && columns.get(0).type().family() == Family.INTEGER;
    return Lists.partition(keys, small ? 5_000 : 500);
  }

  String orderBy(String direction) {
    return columns.stream()
        .map(column -> TableName.quote(column.name()) + direction)
        .collect(joining(", "));
  }

  public Sql among(Sql sql, List<Key> keys) {
    if (columns.size() == 1) {
      sql.name(columns.get(0).name()).add(" IN (");
      for (int i = 0; i < keys.size(); i++) {
        value(sql.add(i == 0 ? "" : ","), 0, keys.get(i));
      }
      return sql.add(")");
    }
    for (int i = 0; i < keys.size(); i++) {
      compare(sql.add(i == 0 ? "(" : " OR "), keys.get(i), columns.size() - 1, "=");
    }
    return sql.add(")");
  }

  public Sql after(Sql sql, Key key) {
    return range(sql, key, ">", ">");
  }

  public Sql upTo(Sql sql, Key key) {
    return range(sql, key, "<", "<=");
  }

  private Sql range(Sql sql, Key key, String operator, String lastOperator) {
    for (int last = 0; last < columns.size(); last++) {
      compare(
          sql.add(last == 0 ? "(" : " OR "),
          key,
          last,
          last == columns.size() - 1 ? lastOperator : operator);
    }
    return sql.add(")");
  }

  /** The columns before {@code last} are equal, and that one compares by the operator. */
  private void compare(Sql sql, Key key, int last, String operator) {
    for (int i = 0; i <= last; i++) {
      sql.add(i == 0 ? "(" : " AND ").name(columns.get(i).name()).add(i == last ? operator : "=");
      value(sql, i, key);
    }
    sql.add(")");
  }

  /** ENUM and SET sort by their numbers but compare with text as text, so numbers are used. */
  private void value(Sql sql, int position, Key key) {
    ColumnType type = columns.get(position).type();
    Object value = key.values()[position];
    sql.value(value instanceof String text ? Values.numbered(text, type) : value, type);
  }
}
