package dev.sluice.file;

import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the {@code columns} of a topic's messages, which are written as in a CREATE TABLE. */
final class DeclaredColumns {
  private static final String COLLATION = "utf8mb4_general_ci";
  private static final Pattern TYPE =
      Pattern.compile(
          "(\\w+)\\s*(?:\\(\\s*(\\d{1,5})\\s*(?:,\\s*(\\d{1,2})\\s*)?\\))?(\\s+unsigned)?");

  private DeclaredColumns() {}

  static List<Column> read(Value columns) {
    List<Column> declared = new ArrayList<>();
    Section.entries(columns, "columns.")
        .forEach(
            (name, value) ->
                value
                    .text()
                    .flatMap(
                        text ->
                            type(text)
                                .or(
                                    () ->
                                        value.refuse(
                                            value.name()
                                                + " is no type that a message's field can have.",
                                            "Write boolean, tinyint, smallint, int, bigint, decimal(M,D), double, varchar(N), text, date or datetime(N).")))
                    .ifPresent(type -> declared.add(new Column(name, type, true))));
    return declared;
  }

  private static Optional<ColumnType> type(String text) {
    Matcher parts = TYPE.matcher(text.toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      return Optional.empty();
    }
    int size = parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2));
    int scale = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3));
    Function<SqlType, ColumnType> integer =
        parts.group(4) == null ? ColumnType::of : ColumnType::unsigned;
    return Optional.ofNullable(
        switch (parts.group(1)) {
          case "boolean", "bool", "tinyint" -> integer.apply(SqlType.TINYINT);
          case "smallint" -> integer.apply(SqlType.SMALLINT);
          case "int", "integer" -> integer.apply(SqlType.INT);
          case "bigint" -> integer.apply(SqlType.BIGINT);
          case "decimal" ->
              size >= Math.max(1, scale) && size <= 65 && scale <= 30
                  ? ColumnType.decimal(size, scale)
                  : null;
          case "double" -> ColumnType.of(SqlType.DOUBLE);
          case "varchar" -> size > 0 ? ColumnType.text(size, COLLATION) : null;
          case "text" -> ColumnType.text(1 << 20, COLLATION);
          case "date" -> ColumnType.of(SqlType.DATE);
          case "datetime" -> size <= 6 ? ColumnType.temporal(SqlType.DATETIME, size) : null;
          default -> null;
        });
  }
}
