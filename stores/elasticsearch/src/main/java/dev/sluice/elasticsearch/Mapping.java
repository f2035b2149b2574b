package dev.sluice.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.alibaba.fastjson2.JSONObject;
import com.google.common.base.Converter;
import com.google.common.base.Splitter;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.SqlType;
import dev.sluice.store.Cells;
import dev.sluice.store.Layout;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Fits a layout's columns to an index's mapping. A field that the mapping has is never changed. */
final class Mapping {
  /** At four bytes a character, a longer keyword could exceed Lucene's limit on a term. */
  private static final int LONGEST_KEYWORD = 8_191;

  private static final Converter<String, String> FLAGS =
      Converter.from(
          number ->
              switch (number) {
                case "0" -> "false";
                case "1" -> "true";
                default -> number;
              },
          flag ->
              switch (flag) {
                case "false" -> "0";
                case "true" -> "1";
                default -> flag;
              });

  private final IndexState index;
  private final Layout layout;

  /** For each column that its field takes in another form, the way from its usual JSON to that. */
  private final Map<String, Converter<String, String>> forms = new HashMap<>();

  Mapping(IndexState index, Layout layout) {
    this.index = index;
    this.layout = layout;
    for (Column column : layout.given()) {
      field(column)
          .flatMap(field -> form(field, column.type()))
          .ifPresent(form -> forms.put(column.name(), form));
    }
  }

  /** Refuses a mapping under which no row could be written, or be read back whole. */
  void requireUsable() {
    if (index.mappings().get("_source") instanceof JSONObject source
        && (!source.getBooleanValue("enabled", true)
            || source.containsKey("includes")
            || source.containsKey("excludes")
            || "synthetic".equals(source.get("mode")))) {
      throw new Refusal(
          "The index "
              + index.name()
              + " does not keep whole documents in _source, so Sluice could not verify them.",
          "Use an index with the default _source.");
    }
    List<String> lacking = Column.names(unmapped());
    if (dynamic().equals("strict") && !lacking.isEmpty()) {
      throw new Refusal(
          "The mapping of "
              + index.name()
              + " is strict, and has no field for "
              + String.join(", ", lacking)
              + ".",
          "Add each to the mapping, or list it under omit.");
    }
  }

  /**
   * The fields to add. There are none if the mapping has its own rules for new fields. The server
   * maps a JSON column by its first values.
   *
   * @param unsignedLongs whether the server has the type {@code unsigned_long}
   */
  Map<String, Map<String, Object>> additions(boolean unsignedLongs) {
    Map<String, Map<String, Object>> fields = new LinkedHashMap<>();
    if (dynamic().equals("true")
        && !(index.mappings().get("dynamic_templates") instanceof List<?> templates
            && !templates.isEmpty())) {
      unmapped().stream()
          .filter(column -> !layout.holdsJson(column))
          .forEach(column -> fields.put(column.name(), definition(column.type(), unsignedLongs)));
    }
    return fields;
  }

  /** A row's cells as the index takes them. */
  Cells toIndex(Cells cells) {
    return convert(cells, form -> form);
  }

  Cells fromIndex(Cells cells) {
    return convert(cells, Converter::reverse);
  }

  /**
   * A field's type can never be changed, so each is the widest of its kind. A value that it cannot
   * index, such as a zero date, stays in its document.
   */
  private static Map<String, Object> definition(ColumnType type, boolean unsignedLongs) {
    Map<String, Object> keyword = Map.of("type", "keyword", "ignore_above", LONGEST_KEYWORD);
    return switch (type.family()) {
      case INTEGER ->
          (type.sql() == SqlType.BIGINT && type.unsigned())
                  || (type.sql() == SqlType.BIT && type.length() == Long.SIZE)
              ? (unsignedLongs ? lenient("unsigned_long") : keyword)
              : lenient("long");
      case DECIMAL, REAL -> lenient("double");
      case TEMPORAL -> type.sql() == SqlType.TIME ? keyword : lenient("date");
      case TEXT ->
          Map.of(
              "type",
              "text",
              "fields",
              Map.of("keyword", Map.of("type", "keyword", "ignore_above", 256)));
      case BYTES -> Map.of("type", "binary");
      case PRINTED -> keyword;
    };
  }

  private static Map<String, Object> lenient(String type) {
    return Map.of("type", type, "ignore_malformed", true);
  }

  /** A boolean field takes no number, and a date field may take only MySQL's own spelling. */
  private static Optional<Converter<String, String>> form(JSONObject field, ColumnType type) {
    if (type.family() == Family.INTEGER && "boolean".equals(field.get("type"))) {
      return Optional.of(FLAGS);
    }
    String format = Objects.toString(field.get("format"), "");
    String zone = type.sql() == SqlType.TIMESTAMP ? "Z" : "";
    return (type.sql() == SqlType.DATETIME || type.sql() == SqlType.TIMESTAMP)
            && format.contains("dd HH")
            && !format.contains("date_optional_time")
        ? Optional.of(
            Converter.from(
                iso -> iso.replace('T', ' ').replace("Z", ""),
                time -> time.replace(' ', 'T').replaceFirst("(?<=.)\"$", zone + '"')))
        : Optional.empty();
  }

  private Cells convert(Cells cells, UnaryOperator<Converter<String, String>> direction) {
    if (forms.isEmpty()) {
      return cells;
    }
    Map<String, byte[]> values = new LinkedHashMap<>(cells.values());
    forms.forEach(
        (name, form) ->
            values.computeIfPresent(
                name,
                (any, json) ->
                    requireNonNull(direction.apply(form).convert(new String(json, UTF_8)))
                        .getBytes(UTF_8)));
    return new Cells(values);
  }

  private String dynamic() {
    return Objects.toString(index.mappings().get("dynamic"), "true");
  }

  private List<Column> unmapped() {
    return layout.given().stream().filter(column -> field(column).isEmpty()).toList();
  }

  /** A dot in a name stands for an object. */
  private Optional<JSONObject> field(Column column) {
    Optional<JSONObject> field = Optional.of(index.mappings());
    for (String part : Splitter.on('.').split(column.name())) {
      field =
          field
              .map(outer -> outer.getJSONObject("properties"))
              .map(fields -> fields.getJSONObject(part));
    }
    return field;
  }
}
