package dev.sluice.web.rows;

import dev.sluice.core.pipeline.Spelling;
import dev.sluice.core.schema.Column;
import dev.sluice.database.write.PostedRows.Cell;
import dev.sluice.web.api.ApiError;
import dev.sluice.web.api.Bodies;
import io.javalin.http.HttpStatus;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads posted rows: one object, an array of them, or one a line. No error quotes a value. */
final class PostedBody {
  private static final int MOST_ROWS = 10_000;
  private static final String SHAPES = "Send one JSON object, an array of them, or one a line.";

  private PostedBody() {}

  static List<List<Cell>> rows(byte[] body, List<Column> columns) {
    List<@Nullable Object> values = Bodies.parse(body);
    if (values.isEmpty()) {
      throw ApiError.badRequest("The body is empty.", SHAPES);
    }
    List<List<Cell>> rows = new ArrayList<>();
    for (Object value : values) {
      for (Object row : value instanceof List<?> array ? array : Collections.singletonList(value)) {
        rows.add(row(row, rows.size() + 1, columns));
      }
    }
    return rows;
  }

  private static List<Cell> row(@Nullable Object json, int number, List<Column> columns) {
    if (number > MOST_ROWS) {
      throw new ApiError(
          HttpStatus.CONTENT_TOO_LARGE,
          "The body has more than " + MOST_ROWS + " rows.",
          "Send fewer in one request.");
    }
    if (!(json instanceof Map<?, ?> object)) {
      throw ApiError.badRequest("Row " + number + " is not a JSON object.", SHAPES);
    }

    List<Cell> cells = new ArrayList<>();
    for (Map.Entry<?, ?> field : object.entrySet()) {
      String where = "Row " + number + ": ";
      Column column = column(String.valueOf(field.getKey()), columns, where);
      if (cells.stream().anyMatch(cell -> cell.column().name().equals(column.name()))) {
        throw ApiError.badRequest(where + column.name() + " is given twice.", "Keep one.");
      }
      cells.add(cell(column, field.getValue(), where));
    }
    return cells;
  }

  private static Column column(String name, List<Column> columns, String where) {
    Column column =
        Column.find(columns, name)
            .orElseThrow(
                () ->
                    ApiError.badRequest(
                        where + "the table has no column " + name + ".",
                        Spelling.hint(name, Column.names(columns))));
    if (column.generated()) {
      throw ApiError.badRequest(where + column.name() + " is generated.", "Leave it out.");
    }
    return column;
  }

  private static Cell cell(Column column, @Nullable Object json, String where) {
    if (json == null) {
      return new Cell(column, null);
    }
    return JsonValues.read(json, column.type())
        .map(value -> new Cell(column, value))
        .orElseThrow(
            () ->
                ApiError.badRequest(
                    "%s%s is %s, and cannot hold this %s."
                        .formatted(
                            where,
                            column.name(),
                            column.type().declaration(),
                            JsonValues.kind(json)),
                    "Send " + JsonValues.wanted(column.type()) + "."));
  }
}
