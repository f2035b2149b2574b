package dev.sluice.bridge.jsontopic;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONObject;
import com.alibaba.fastjson2.JSONReader;
import com.alibaba.fastjson2.JSONWriter;
import dev.sluice.core.lane.Change;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Provenance;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.SqlType;
import dev.sluice.planning.cleaning.Fit;
import dev.sluice.rules.RuleFailure;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads a message as a row of a plan's carried columns. */
final class JsonRows {
  private static final ColumnType TEXT = ColumnType.text(1 << 20, "utf8mb4_bin");

  /** More digits than any column has. A larger exponent would take all memory to spell out. */
  private static final int MOST_DIGITS = 400;

  /** A message that gives no row. The reason quotes none of it. */
  static final class Unreadable extends RuntimeException {
    private static final long serialVersionUID = 1;

    final String column;

    Unreadable(String column, String reason) {
      super(reason, null, false, false);
      this.column = column;
    }
  }

  private final Plan plan;
  private final List<UnaryOperator<Object>> fits;
  private final int ownColumns;

  JsonRows(Plan plan) {
    this.plan = plan;
    this.ownColumns = plan.ownColumns().size();
    this.fits =
        plan.carried().stream()
            .map(column -> Fit.between(TEXT, column.type()).orElseThrow())
            .toList();
  }

  Change change(byte @Nullable [] message, int partition, long offset) {
    return Change.present(read(message, partition, offset), plan.keySize());
  }

  /** A field may be in any letter case, and one that is missing is NULL. */
  @Nullable Object[] read(byte @Nullable [] message, int partition, long offset) {
    Map<String, @Nullable Object> fields = parse(message);
    fields.put(Origin.Topic.PARTITION.name(), partition);
    fields.put(Origin.Topic.OFFSET.name(), offset);
    @Nullable Object[] row = new Object[fits.size()];
    for (int i = 0; i < row.length; i++) {
      Column column = plan.carried().get(i);
      Object field =
          i < ownColumns
              ? fields.get(column.name())
              : Provenance.value(column, plan.source().name());
      if (field == null && !column.nullable()) {
        throw new Unreadable(column.name(), "The message has no value for this key column.");
      }
      row[i] = field == null ? null : value(field, column, fits.get(i));
    }
    return row;
  }

  private static Map<String, @Nullable Object> parse(byte @Nullable [] message) {
    try {
      String text =
          UTF_8
              .newDecoder()
              .decode(ByteBuffer.wrap(message == null ? new byte[0] : message))
              .toString();
      if (JSON.parse(
              text,
              JSONReader.Feature.DisableReferenceDetect,
              JSONReader.Feature.UseBigDecimalForDoubles)
          instanceof JSONObject object) {
        Map<String, @Nullable Object> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        fields.putAll(object);
        return fields;
      }
    } catch (CharacterCodingException | RuntimeException | StackOverflowError e) {
      // The parser's complaint quotes the message.
    }
    throw new Unreadable("", "The message is not one JSON object in UTF-8.");
  }

  private static Object value(Object field, Column column, UnaryOperator<Object> fit) {
    ColumnType type = column.type();
    try {
      Object value =
          type.family() == Family.REAL && field instanceof Number number
              ? (Object) number.doubleValue()
              : fit.apply(text(field, type));
      if (holds(type, value)) {
        return value;
      }
    } catch (RuleFailure | DateTimeException e) {
      // The reason below names the type.
    }
    throw new Unreadable(column.name(), "The field's value is no " + type.declaration() + ".");
  }

  private static String text(Object field, ColumnType type) {
    if (field instanceof Boolean flag && type.family() == Family.INTEGER) {
      return flag ? "1" : "0";
    }
    if (field instanceof BigDecimal number && Math.abs((long) number.scale()) <= MOST_DIGITS) {
      return number.toPlainString();
    }
    if (field instanceof Map || field instanceof List) {
      // The parser's own toString would leave out members that are null.
      return JSON.toJSONString(field, JSONWriter.Feature.WriteNulls);
    }
    return type.family() == Family.TEMPORAL ? field.toString().replace('T', ' ') : field.toString();
  }

  /** Rules rely on a value being one that a column of its type could hold. */
  private static boolean holds(ColumnType type, Object value) {
    return switch (type.family()) {
      case INTEGER -> {
        BigInteger number = new BigInteger(value.toString());
        int bits =
            switch (type.sql()) {
              case TINYINT -> 8;
              case SMALLINT -> 16;
              case INT -> 32;
              default -> 64;
            };
        yield type.unsigned()
            ? number.signum() >= 0 && number.bitLength() <= bits
            : number.bitLength() < bits;
      }
      case DECIMAL -> ((BigDecimal) value).precision() <= type.length();
      case REAL -> Double.isFinite((Double) value);
      case TEMPORAL -> {
        String text = (String) value;
        yield LocalDateTime.parse(
                    type.sql() == SqlType.DATE ? text + "T00:00" : text.replace(' ', 'T'))
                .getYear()
            > 0;
      }
      case TEXT -> {
        String text = (String) value;
        yield UTF_8.newEncoder().canEncode(text)
            && text.codePointCount(0, text.length()) <= type.length();
      }
      case BYTES, PRINTED -> false;
    };
  }
}
