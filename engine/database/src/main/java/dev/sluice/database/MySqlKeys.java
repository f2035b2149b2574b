package dev.sluice.database;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.sluice.core.plan.KeyOrder;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.Values;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** WHERE conditions on a key, in the forms that MySQL and MariaDB turn into index ranges. */
public final class MySqlKeys implements KeyConditions {
  private static final long DAY_SECONDS = 86_400;
  private static final int MOST_LISTED_SET_LABELS = 10;

  private final List<Column> columns;
  private final KeyOrder order;
  private final boolean anyZone;

  public MySqlKeys(List<Column> keyColumns) {
    this(keyColumns, KeyOrder.plain(keyColumns.size()), false);
  }

  /** With {@code anyZone}, the conditions also hold in a session that is not in UTC. */
  public MySqlKeys(List<Column> keyColumns, KeyOrder order, boolean anyZone) {
    this.order = order;
    this.columns = keyColumns;
    this.anyZone = anyZone;
  }

  @Override
  public List<List<Key>> statements(List<Key> keys) {
    boolean small = columns.size() == 1 && columns.get(0).type().family() == Family.INTEGER;
    return Lists.partition(keys, small ? 5_000 : 500);
  }

  @Override
  public String orderBy(int parts, boolean reversed) {
    return order.parts().stream()
        .limit(parts)
        .map(
            part ->
                TableName.quote(columns.get(part.position()).name())
                    + (part.descending() != reversed ? " DESC" : ""))
        .collect(joining(", "));
  }

  @Override
  public Sql among(Sql sql, List<Key> keys) {
    if (columns.size() == 1 && !isZoned(0)) {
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

  @Override
  public Sql after(Sql sql, Key key) {
    return range(sql, key, true);
  }

  @Override
  public Sql upTo(Sql sql, Key key) {
    return range(sql, key, false);
  }

  private Sql range(Sql sql, Key key, boolean after) {
    for (int last = 0; last < columns.size(); last++) {
      String operator = after != order.parts().get(last).descending() ? ">" : "<";
      compare(
          sql.add(last == 0 ? "(" : " OR "),
          key,
          last,
          operator + (!after && last == columns.size() - 1 ? "=" : ""));
    }
    return sql.add(")");
  }

  /**
   * The parts of the order before {@code last} are equal, and that one compares by the operator.
   */
  private void compare(Sql sql, Key key, int last, String lastOperator) {
    for (int part = 0; part <= last; part++) {
      int i = order.parts().get(part).position();
      String operator = part == last ? lastOperator : "=";
      sql.add(part == 0 ? "(" : " AND ");
      if (isZoned(i)) {
        compareInstant(sql, columns.get(i), operator, String.valueOf(key.values()[i]));
      } else if (operator.equals("=")
          || !listLabels(sql, columns.get(i), operator, key.values()[i])) {
        value(sql.name(columns.get(i).name()).add(operator), i, key);
      }
    }
    sql.add(")");
  }

  /**
   * The servers use no index for an inequality on an ENUM or a SET, so the numbers that meet it are
   * listed.
   *
   * @return false if the column is of another type, or has too many values
   */
  private static boolean listLabels(
      Sql sql, Column column, String operator, @Nullable Object value) {
    ColumnType type = column.type();
    int labels = type.labels().size();
    if (labels == 0
        || (type.sql() == SqlType.SET && labels > MOST_LISTED_SET_LABELS)
        || !(value instanceof String text && Values.numbered(text, type) instanceof Long number)) {
      return false;
    }
    // Two numbers past the last keep the list from being empty. With nothing left but an equality
    // on
    // the column, MariaDB would sort all the rows that follow.
    String numbers =
        LongStream.rangeClosed(0, 2 + (type.sql() == SqlType.ENUM ? labels : (1L << labels) - 1))
            .filter(
                other ->
                    other == number
                        ? operator.endsWith("=")
                        : other > number == operator.startsWith(">"))
            .mapToObj(Long::toString)
            .collect(joining(","));
    sql.add(numbers.isEmpty() ? "FALSE" : TableName.quote(column.name()) + " IN (" + numbers + ")");
    return true;
  }

  /** ENUM and SET sort by their numbers but compare with text as text, so numbers are used. */
  private void value(Sql sql, int position, Key key) {
    ColumnType type = columns.get(position).type();
    Object value = key.values()[position];
    sql.value(value instanceof String text ? Values.numbered(text, type) : value, type);
  }

  private boolean isZoned(int position) {
    return anyZone && columns.get(position).type().sql() == SqlType.TIMESTAMP;
  }

  /** The Unix time decides. Bounds of a day to either side let the server use the index. */
  private static void compareInstant(Sql sql, Column column, String operator, String utc) {
    BigDecimal seconds = UnixTimes.fromUtc(utc);
    sql.add("UNIX_TIMESTAMP(").name(column.name()).add(")" + operator + seconds.toPlainString());
    long whole = seconds.longValue();
    if (!operator.startsWith("<") && whole > 2 * DAY_SECONDS) {
      sql.add(" AND ").name(column.name()).add(">FROM_UNIXTIME(" + (whole - DAY_SECONDS) + ")");
    }
    if (!operator.startsWith(">") && whole < Integer.MAX_VALUE - 2 * DAY_SECONDS) {
      sql.add(" AND ").name(column.name()).add("<FROM_UNIXTIME(" + (whole + DAY_SECONDS) + ")");
    }
  }
}
