package dev.sluice.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.value.JsonDecimals;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * SQL text and its parameters. Names are always quoted, and no value can end its literal. It writes
 * both as MySQL does; the {@link Dialect} writes those of a target.
 */
public final class Sql {
  private final StringBuilder text = new StringBuilder();
  private final List<@Nullable Object> parameters = new ArrayList<>();

  public static Sql of(String text, @Nullable Object... parameters) {
    Sql sql = new Sql().add(text);
    sql.parameters.addAll(Arrays.asList(parameters));
    return sql;
  }

  public Sql add(String fragment) {
    text.append(fragment);
    return this;
  }

  public Sql name(String identifier) {
    return add(TableName.quote(identifier));
  }

  /**
   * Adds a value of a column of this type, as a literal. Parameters would do, but the driver takes
   * longer to parse and bind them than Sluice takes for all else that it does to a row.
   */
  public Sql value(@Nullable Object value, ColumnType type) {
    if (value == null) {
      text.append("NULL");
    } else if (value instanceof Long number) {
      text.append(number.longValue());
    } else if (value instanceof String string) {
      return string(string);
    } else if (value instanceof byte[] bytes) {
      // An introducer labels the bytes without converting them.
      return add(type.family() == Family.TEXT ? "_" + type.charset() + " " : "").hex(bytes);
    } else {
      text.append(value instanceof BigDecimal decimal ? decimal.toPlainString() : (Number) value);
    }
    return this;
  }

  /** Adds JSON text through a writer, and puts back the numbers that MySQL rounds as it parses. */
  public Sql json(String json, Runnable writer) {
    Map<String, BigDecimal> decimals = JsonDecimals.in(json);
    add(decimals.isEmpty() ? "" : "JSON_REPLACE(");
    writer.run();
    decimals.forEach((path, number) -> add(",").string(path).add("," + number.toPlainString()));
    return add(decimals.isEmpty() ? "" : ")");
  }

  public Sql hex(byte[] bytes) {
    text.append("X'").append(HexFormat.of().formatHex(bytes)).append('\'');
    return this;
  }

  public String text() {
    return text.toString();
  }

  public void bind(PreparedStatement statement) throws SQLException {
    for (int i = 0; i < parameters.size(); i++) {
      statement.setObject(i + 1, parameters.get(i));
    }
  }

  /** Nothing is escaped: text is in hex, unless it means the same in every SQL mode and charset. */
  public Sql string(String string) {
    for (int i = 0; i < string.length(); i++) {
      char c = string.charAt(i);
      if (c > '~' || c == '\'' || c == '\\') {
        return add("_utf8mb4 ").hex(string.getBytes(UTF_8));
      }
    }
    text.append('\'').append(string).append('\'');
    return this;
  }
}
