package dev.sluice.kafka;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONWriter;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.value.ValueJson;
import dev.sluice.core.value.Values;
import dev.sluice.store.Delta;
import dev.sluice.store.Layout;
import java.sql.Types;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A parcel's deltas as Canal's flat JSON, with each value spelt as Canal spells it. */
final class FlatMessages {
  private final Layout layout;
  private final long id;
  private final Map<String, String> mysqlTypes = new LinkedHashMap<>();
  private final Map<String, Integer> sqlTypes = new LinkedHashMap<>();

  FlatMessages(Layout layout, long id) {
    this.layout = layout;
    this.id = id;
    for (Column column : layout.columns()) {
      mysqlTypes.put(column.name(), column.type().declaration());
      sqlTypes.put(column.name(), sqlType(column.type()));
    }
  }

  /**
   * The message key. It keeps the messages of one row, or of a whole keyless table, in one
   * partition.
   */
  String key(Delta delta) {
    return layout.key().isEmpty()
        ? layout.source().toString()
        : ValueJson.writeKeys(List.of(layout.keyOf(delta.row())));
  }

  /** Empty for an update that only blanked an omitted column. */
  Optional<byte[]> of(Delta delta) {
    boolean truncate = delta.kind() == Delta.Kind.TRUNCATE;
    Map<String, @Nullable String> old =
        delta.before() == null ? Map.of() : values(delta.before(), delta::changed);
    if (delta.kind() == Delta.Kind.UPDATE && old.isEmpty()) {
      return Optional.empty();
    }
    Map<String, @Nullable Object> message = new LinkedHashMap<>();
    message.put("data", truncate ? null : List.of(values(delta.row(), position -> true)));
    message.put("database", layout.source().database());
    message.put("es", id);
    message.put("id", id);
    message.put("isDdl", truncate);
    message.put("mysqlType", truncate ? null : mysqlTypes);
    message.put("old", old.isEmpty() ? null : List.of(old));
    message.put("pkNames", layout.key().isEmpty() ? null : layout.key());
    message.put("sql", truncate ? "TRUNCATE TABLE " + layout.source().sql() : "");
    message.put("sqlType", truncate ? null : sqlTypes);
    message.put("table", layout.source().table());
    message.put("ts", id);
    message.put("type", delta.kind().name());
    return Optional.of(JSON.toJSONBytes(message, JSONWriter.Feature.WriteMapNullValue));
  }

  private Map<String, @Nullable String> values(@Nullable Object[] row, IntPredicate wanted) {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    for (int i = 0; i < row.length; i++) {
      if (wanted.test(i)) {
        Column column = layout.columns().get(i);
        Object value = row[i];
        values.put(column.name(), value == null ? null : text(value, column.type()));
      }
    }
    return values;
  }

  private static String text(Object value, ColumnType type) {
    if (value instanceof byte[] bytes) {
      return Values.decode(bytes, type).orElseGet(() -> new String(bytes, ISO_8859_1));
    }
    return value instanceof String text
        ? String.valueOf(Values.numbered(text, type))
        : Values.show(value, type);
  }

  /** An unsigned integer has the next wider type, as Canal gives it for large values. */
  private static int sqlType(ColumnType type) {
    return switch (type.sql()) {
      case TINYINT -> type.unsigned() ? Types.SMALLINT : Types.TINYINT;
      case SMALLINT -> type.unsigned() ? Types.INTEGER : Types.SMALLINT;
      case MEDIUMINT, ENUM -> Types.INTEGER;
      case INT -> type.unsigned() ? Types.BIGINT : Types.INTEGER;
      case BIGINT -> type.unsigned() ? Types.DECIMAL : Types.BIGINT;
      case BIT, SET -> Types.BIT;
      case DECIMAL -> Types.DECIMAL;
      case FLOAT -> Types.REAL;
      case DOUBLE -> Types.DOUBLE;
      case DATE -> Types.DATE;
      case TIME -> Types.TIME;
      case DATETIME, TIMESTAMP -> Types.TIMESTAMP;
      case CHAR -> Types.CHAR;
      case VARCHAR, YEAR, JSON, UUID, INET4, INET6 -> Types.VARCHAR;
      case TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT -> Types.CLOB;
      case BINARY, VARBINARY, TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB, GEOMETRY, VECTOR -> Types.BLOB;
    };
  }
}
