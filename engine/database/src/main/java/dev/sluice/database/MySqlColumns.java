package dev.sluice.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.mysql.cj.protocol.a.MysqlTextValueDecoder;
import com.mysql.cj.result.Row;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the columns of a MySQL or MariaDB table. */
public final class MySqlColumns implements ColumnReader {
  /** Every number with fewer digits fits in a long. */
  private static final int LONG_DIGITS = 19;

  private final List<Column> columns;
  private final List<String> expressions;
  private final boolean convertsText;
  private final boolean zoned;

  private MySqlColumns(
      List<Column> columns, List<String> expressions, boolean convertsText, boolean anyZone) {
    this.expressions = expressions;
    this.columns = columns;
    this.convertsText = convertsText;
    this.zoned = anyZone || columns.stream().anyMatch(column -> column.fill() == Column.Fill.ZONED);
  }

  /** For columns that have exactly these types. */
  public static MySqlColumns of(List<Column> columns) {
    return new MySqlColumns(columns, quoted(columns), false, false);
  }

  /** For columns whose text may be stored in another character set than these types have. */
  public static MySqlColumns converting(List<Column> columns) {
    return new MySqlColumns(columns, quoted(columns), true, false);
  }

  /** For expressions of these columns' types, which read the same in any time zone. */
  public static MySqlColumns ofExpressions(List<Column> columns, List<String> expressions) {
    return new MySqlColumns(columns, expressions, true, true);
  }

  public static List<String> quoted(List<Column> columns) {
    return columns.stream().map(column -> TableName.quote(column.name())).toList();
  }

  @Override
  public MySqlColumns first(int count) {
    return new MySqlColumns(
        columns.subList(0, count), expressions.subList(0, count), convertsText, zoned);
  }

  /** Whether a column has its right value only in the server's own time zone. */
  boolean needsServerZone() {
    return zoned;
  }

  @Override
  public String selectList() {
    return IntStream.range(0, columns.size()).mapToObj(this::expression).collect(joining(", "));
  }

  @Override
  public void stream(Session session, Sql query, Predicate<@Nullable Object[]> visitor) {
    Runnable read = () -> session.streamRaw(query, row -> visitor.test(read(row)));
    if (zoned) {
      session.inServerZone(read);
    } else {
      read.run();
    }
  }

  @Override
  public @Nullable Object[] read(ResultSet result) throws SQLException {
    @Nullable Object[] row = new Object[columns.size()];
    for (int i = 0; i < row.length; i++) {
      row[i] = value(result.getBytes(i + 1), columns.get(i).type());
    }
    return row;
  }

  private @Nullable Object[] read(Row sent) {
    @Nullable Object[] row = new Object[columns.size()];
    for (int i = 0; i < row.length; i++) {
      row[i] = value(sent.getBytes(i), columns.get(i).type());
    }
    return row;
  }

  private boolean readsUnixTime(ColumnType type) {
    return zoned && type.sql() == SqlType.TIMESTAMP;
  }

  /**
   * A column as bytes that no other value gives, NULL included. A long value is replaced by its
   * digest, since a function's result is NULL once it passes max_allowed_packet.
   */
  public String fingerprint(int position, boolean mayBeLong) {
    ColumnType type = columns.get(position).type();
    if (!mayBeLong) {
      return "QUOTE(CAST(" + expression(position) + " AS BINARY))";
    }
    String value =
        type.family() == Family.TEXT
            ? "CONVERT(" + expressions.get(position) + " USING " + type.charset() + ")"
            : expression(position);
    return "QUOTE(CAST(SHA2(" + value + ", 256) AS BINARY))";
  }

  private String expression(int position) {
    String name = expressions.get(position);
    ColumnType type = columns.get(position).type();
    return switch (type.family()) {
      case INTEGER ->
          type.sql() == SqlType.BIT || type.sql() == SqlType.YEAR ? name + " + 0" : name;
      case DECIMAL, BYTES -> name;
      // A FLOAT prints with six digits, and DOUBLE(m,d) with d; a product prints in full.
      case REAL -> name + " * 1e0";
      // The driver would parse a date, and refuse a zero one.
      case TEMPORAL, PRINTED ->
          readsUnixTime(type) ? "UNIX_TIMESTAMP(" + name + ")" : "CAST(" + name + " AS CHAR)";
      case TEXT ->
          "CAST("
              + (convertsText ? "CONVERT(" + name + " USING " + type.charset() + ")" : name)
              + " AS BINARY)";
    };
  }

  private @Nullable Object value(byte @Nullable [] bytes, ColumnType type) {
    if (bytes == null) {
      return null;
    }
    return switch (type.family()) {
      case INTEGER -> integer(bytes);
      case DECIMAL -> new BigDecimal(new String(bytes, UTF_8));
      case REAL -> Double.valueOf(new String(bytes, UTF_8));
      case TEMPORAL, PRINTED ->
          readsUnixTime(type)
              ? UnixTimes.toUtc(new String(bytes, UTF_8))
              : new String(bytes, UTF_8);
      case TEXT -> Values.text(bytes, type);
      case BYTES -> bytes;
    };
  }

  private static Object integer(byte[] digits) {
    return digits.length < LONG_DIGITS
        ? (Object) MysqlTextValueDecoder.getLong(digits, 0, digits.length)
        : Values.integer(new BigInteger(new String(digits, UTF_8)));
  }
}
