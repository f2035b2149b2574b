package dev.sluice.database.postgres;

import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.SqlType;
import dev.sluice.database.Dialect;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * A row's hash that MySQL and PostgreSQL compute alike. Each prints every value as the same UTF-8
 * text. Where they print one differently, as some very large and small doubles, the checksums
 * differ and the rows are read; two different values never give one text.
 */
final class SharedHash {
  /** Longer text is replaced by its digest, since MySQL's results end at max_allowed_packet. */
  private static final int SHORT = 4_000;

  /** One value's text on each side. */
  private record Text(String source, String target) {}

  private SharedHash() {}

  static Optional<Dialect.RowHash> of(Plan plan, List<String> expressions) {
    StringJoiner source =
        new StringJoiner(", ", "CAST(CONV(LEFT(SHA2(CONCAT(", "), 256), 15), 16, 10) AS UNSIGNED)");
    StringJoiner target =
        new StringJoiner(
            " || ",
            "('x' || left(encode(sha256(convert_to(",
            ", 'UTF8')), 'hex'), 15))::bit(60)::bigint");
    for (int i = 0; i < expressions.size(); i++) {
      Output output = plan.outputs().get(i);
      ColumnType type = output.produced();
      ColumnType stored = output.stored().type();

      if (!printsAlike(stored, type)) {
        return Optional.empty();
      }
      Text text = text(expressions.get(i), Quoting.name(output.name()), type);
      source.add(
          "IFNULL(CONCAT('v', REPLACE(CAST("
              + text.source
              + " AS BINARY), '|', '||'), '|;'), 'n')");
      target.add(
          "COALESCE('v' || replace(" + text.target + " COLLATE \"C\", '|', '||') || '|;', 'n')");
    }
    return Optional.of(new Dialect.RowHash(source.toString(), target.toString()));
  }

  /** A value that was converted for its column is not the one that the source prints. */
  private static boolean printsAlike(ColumnType stored, ColumnType produced) {
    return switch (produced.family()) {
      case TEMPORAL -> stored.sql() == produced.sql();
      case PRINTED -> stored.family() == Family.PRINTED || stored.family() == Family.TEXT;
      case INTEGER, DECIMAL, REAL, TEXT, BYTES -> stored.family() == produced.family();
    };
  }

  private static Text text(String value, String column, ColumnType type) {
    String utf8 = "CONVERT(" + value + " USING utf8mb4)";
    return switch (type.family()) {
      case INTEGER -> new Text(value + " + 0", column + "::text");
      case DECIMAL -> new Text(trimmed(value + " + 0", type), "trim_scale(" + column + ")::text");
      case REAL -> new Text(value + " * 1e0", "replace(" + column + "::float8::text, 'e+', 'e')");
      case TEMPORAL ->
          type.sql() == SqlType.TIMESTAMP
              ? new Text(
                  trimmed("UNIX_TIMESTAMP(" + value + ")", type),
                  "trim_scale(extract(epoch FROM " + column + "))::text")
              : new Text(trimmed(value, type), column + "::text");
      case BYTES -> digest(value, column);
      case TEXT, PRINTED ->
          type.length() > SHORT || type.sql() == SqlType.JSON
              ? digest(utf8, "convert_to(" + column + "::text, 'UTF8')")
              : new Text(utf8, column + "::text");
    };
  }

  private static Text digest(String source, String target) {
    return new Text("SHA2(" + source + ", 256)", "encode(sha256(" + target + "), 'hex')");
  }

  /** Without the zeros that end its fraction, as PostgreSQL prints it. */
  private static String trimmed(String value, ColumnType type) {
    return type.scale() == 0
        ? value
        : "TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM CAST(" + value + " AS CHAR)))";
  }
}
