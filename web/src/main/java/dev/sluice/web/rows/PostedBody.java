package dev.sluice.web.rows;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.pipeline.Spelling;
import dev.sluice.core.schema.Column;
import dev.sluice.database.write.PostedRows.Cell;
import dev.sluice.web.api.ApiError;
import dev.sluice.web.api.Bodies;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads posted rows: one object, an array of them, or one a line. No error quotes a value. */
final class PostedBody {
  private static final int MOST_ROWS = 10_000;
  private static final String SHAPES = "Send one JSON object, an array of them, or one a line.";

  private PostedBody() {}

  static List<List<Cell>> rows(byte[] body, List<Column> columns) {
    return Bodies.parse(body, json -> rows(json, columns));
  }

  private static List<List<Cell>> rows(JsonParser json, List<Column> columns) throws IOException {
    List<List<Cell>> rows = new ArrayList<>();
    if (json.nextToken() == null) {
      throw ApiError.badRequest("The body is empty.", SHAPES);
    }
    do {
      if (json.isExpectedStartArrayToken()) {
        while (json.nextToken() != JsonToken.END_ARRAY) {
          rows.add(row(json, rows.size() + 1, columns));
        }
      } else {
        rows.add(row(json, rows.size() + 1, columns));
      }
    } while (json.nextToken() != null);
    return rows;
  }

  private static List<Cell> row(JsonParser json, int number, List<Column> columns)
      throws IOException {
    if (number > MOST_ROWS) {
      throw new ApiError(
          HttpStatus.CONTENT_TOO_LARGE,
          "The body has more than " + MOST_ROWS + " rows.",
          "Send fewer in one request.");
    }
    if (!json.isExpectedStartObjectToken()) {
      throw ApiError.badRequest("Row " + number + " is not a JSON object.", SHAPES);
    }
    JsonNode object = json.readValueAsTree();
    List<Cell> cells = new ArrayList<>();
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      String where = "Row " + number + ": ";
      Column column = column(field.getKey(), columns, where);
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

  private static Cell cell(Column column, JsonNode json, String where) {
    if (json.isNull()) {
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
                            json.getNodeType().name().toLowerCase(Locale.ROOT)),
                    "Send " + JsonValues.wanted(column.type()) + "."));
  }
}
