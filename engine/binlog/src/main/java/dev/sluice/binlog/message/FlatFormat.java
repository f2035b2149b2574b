package dev.sluice.binlog.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONReader;
import dev.sluice.binlog.RowImages.Kind;
import dev.sluice.core.schema.TableName;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Canal's flat JSON: one statement, or some rows of one table, with every value as text. */
final class FlatFormat {
  private final Map<?, ?> fields;

  private FlatFormat(Map<?, ?> fields) {
    this.fields = fields;
  }

  /** A protobuf packet begins with a field's tag, and none of those is a brace. */
  static boolean recognises(byte[] message) {
    for (byte first : message) {
      if (!Character.isWhitespace(first)) {
        return first == '{';
      }
    }
    return false;
  }

  static void read(byte[] message, Contents contents) throws MalformedMessage {
    Map<?, ?> fields;
    try {
      fields =
          JSON.parseObject(new String(message, UTF_8), JSONReader.Feature.DisableReferenceDetect);
    } catch (RuntimeException e) {
      // The parser answers some cut texts with an index out of bounds.
      throw new MalformedMessage("it is not valid JSON");
    }
    new FlatFormat(fields).readInto(contents);
  }

  private void readInto(Contents contents) throws MalformedMessage {
    contents.began(fields.get("es") instanceof Number millis ? millis.longValue() : 0);
    if (text("type").equals("QUERY") && !Boolean.TRUE.equals(fields.get("isDdl"))) {
      // The SQL text of the rows that follow, or a variable that a statement uses.
      return;
    }
    if (list("data").isEmpty() && !text("sql").isEmpty()) {
      contents.statement(text("sql"), text("database"));
      return;
    }
    if (text("database").isEmpty() || text("table").isEmpty()) {
      throw new MalformedMessage("it names no database and table");
    }
    Optional<TableName> table = contents.watched(text("database"), text("table"));
    if (table.isPresent()) {
      contents.rows(table.get(), hints());
    }
  }

  private RowHints hints() throws MalformedMessage {
    Kind kind =
        switch (text("type")) {
          case "INSERT" -> Kind.INSERT;
          case "UPDATE" -> Kind.UPDATE;
          case "DELETE" -> Kind.DELETE;
          default -> throw new MalformedMessage("its type is not INSERT, UPDATE or DELETE");
        };
    List<?> data = list("data");
    List<?> old = list("old");
    if (data.isEmpty()) {
      throw new MalformedMessage("it has neither rows nor a statement");
    }
    if (kind == Kind.UPDATE && old.size() != data.size()) {
      throw new MalformedMessage("it lacks the old values of an updated row");
    }
    List<RowHints.Row> rows = new ArrayList<>();
    for (int i = 0; i < data.size(); i++) {
      List<Cell> cells = cells(data.get(i));
      List<Cell> before = new ArrayList<>(cells);
      if (kind == Kind.UPDATE) {
        before.addAll(cells(old.get(i)));
      }
      rows.add(new RowHints.Row(before, cells));
    }
    return new RowHints(kind, rows);
  }

  private List<Cell> cells(@Nullable Object row) throws MalformedMessage {
    if (!(row instanceof Map<?, ?> values)) {
      throw new MalformedMessage("a row is not a JSON object");
    }
    List<Cell> cells = new ArrayList<>();
    for (Map.Entry<?, ?> entry : values.entrySet()) {
      String name = String.valueOf(entry.getKey());
      Object value = entry.getValue();
      cells.add(
          new Cell(
              name,
              value == null ? null : value.toString(),
              typeOf(name, "sqlType") instanceof Number type ? type.intValue() : Types.OTHER,
              typeOf(name, "mysqlType") instanceof String type ? type : ""));
    }
    return cells;
  }

  private @Nullable Object typeOf(String column, String field) {
    return fields.get(field) instanceof Map<?, ?> types ? types.get(column) : null;
  }

  private String text(String field) {
    return fields.get(field) instanceof String text ? text : "";
  }

  private List<?> list(String field) {
    return fields.get(field) instanceof List<?> list ? list : List.of();
  }
}
