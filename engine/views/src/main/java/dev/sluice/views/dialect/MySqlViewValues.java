package dev.sluice.views.dialect;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.pipeline.Account;
import dev.sluice.database.Dialect;
import dev.sluice.views.program.Field;
import java.util.List;
import java.util.function.Function;

/** A view's values as MySQL prints them. */
record MySqlViewValues() implements ViewValues {
  @Override
  public String bytes() {
    return "CAST((_) AS BINARY)";
  }

  @Override
  public String digest(List<Field> fields, Function<Field, String> value) {
    return fields.stream()
        .map(field -> fingerprint(field, value.apply(field)))
        .collect(joining(", ", "SHA2(CONCAT_WS(',', ", "), 256)"));
  }

  @Override
  public String resultDigest(List<Field> fields, Function<Field, String> value, boolean loose) {
    return digest(
        fields,
        field -> {
          String collation = field.collation();
          if (collation == null) {
            return value.apply(field);
          }
          String text =
              "CONVERT(" + value.apply(field) + " USING " + collation.replaceFirst("_.*", "") + ")";
          return loose ? "WEIGHT_STRING(RTRIM(" + text + ") COLLATE " + collation + ")" : text;
        });
  }

  @Override
  public String unhex(String digest) {
    return "UNHEX(" + digest + ")";
  }

  @Override
  public String number(String digest) {
    return "CAST(CONV(LEFT(" + digest + ", 15), 16, 10) AS UNSIGNED)";
  }

  @Override
  public String readable(Field field, String value, int length) {
    boolean binary =
        field.typed("\\w*(binary|blob)|bit") || (field.holdsShapes() && !field.typed("json"));
    return "CONVERT(LEFT(%s, %d) USING utf8mb4)"
        .formatted(binary ? "CONCAT('0x', HEX(" + value + "))" : value, length);
  }

  @Override
  public String literal(String text) {
    return Dialect.of(Account.Kind.MYSQL).literal(text);
  }

  private static String fingerprint(Field field, String value) {
    String exact =
        field.holdsFloats()
            ? value + " * 1e0"
            : field.holdsExactNumbers()
                ? value + " + 0"
                : field.typed("timestamp") ? "UNIX_TIMESTAMP(" + value + ")" : value;
    return "IFNULL("
        + (field.width() > 1_024
            ? "SHA2(" + exact + ", 256)"
            : "HEX(CAST(" + exact + " AS BINARY))")
        + ", 'N')";
  }
}
