package dev.sluice.database.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.database.Sql;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends a row's large values ahead in pieces, where one statement would pass the packet limit. */
final class StagedValues implements AutoCloseable {
  private static final int SMALL = 256;

  private final Consumer<Sql> run;
  private final int pieceBytes;
  private int variables;

  StagedValues(Consumer<Sql> run, long packetBytes) {
    this.run = run;
    this.pieceBytes = (int) Math.min(packetBytes / 4, 8 << 20);
  }

  static long length(@Nullable Object value) {
    return value instanceof String text
        ? Utf8.encodedLength(text)
        : value instanceof byte[] bytes ? bytes.length : 0;
  }

  /** Adds the value to the statement, or a variable that holds it. */
  Sql add(Sql sql, @Nullable Object value, ColumnType type) {
    if (value == null || length(value) < SMALL) {
      return sql.value(value, type);
    }
    byte[] bytes = value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
    String variable = "@staged" + variables++;
    run.accept(Sql.of("SET " + variable + " = _binary ''"));
    for (int from = 0; from < bytes.length; from += pieceBytes) {
      byte[] piece = Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + pieceBytes));
      run.accept(Sql.of("SET " + variable + " = CONCAT(" + variable + ", ").hex(piece).add(")"));
    }
    return sql.add(
        "CONVERT("
            + variable
            + " USING "
            + (value instanceof String ? "utf8mb4" : type.charset())
            + ")");
  }

  @Override
  public void close() {
    for (int i = 0; i < variables; i++) {
      run.accept(Sql.of("SET @staged" + i + " = NULL"));
    }
  }
}
