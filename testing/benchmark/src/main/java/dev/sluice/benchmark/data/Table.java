package dev.sluice.benchmark.data;

import static java.util.stream.Collectors.joining;

/** A source table and its target, which have the same name and columns. */
public record Table(String name, Shape shape) {
  public Table(Shape shape) {
    this(shape.name(), shape);
  }

  public String source() {
    return "raw." + name;
  }

  public String target() {
    return "clean." + name;
  }

  /** The query whose result the target must equal. */
  public String expected() {
    return "SELECT %s FROM %s WHERE %s"
        .formatted(
            shape.names().stream()
                .map(column -> shape.set().getOrDefault(column, column) + " AS " + column)
                .collect(joining(", ")),
            source(),
            String.join(" AND ", shape.keep().values()));
  }

  /** One statement that adds the source's rows with these keys. */
  public String insert(int first, int last) {
    return insert(shape.key("seq"), "raw.seq_" + first + "_to_" + last);
  }

  /** One statement that adds a row with the key 0, which the rules keep. */
  public String insertKeyZero() {
    return insert("'0'", "raw.seq_1_to_1");
  }

  private String insert(String key, String sequence) {
    return "INSERT INTO %s SELECT %s, %s FROM %s"
        .formatted(
            source(),
            key,
            shape.columns().stream().skip(1).map(Shape.Column::value).collect(joining(", ")),
            sequence);
  }

  public String create(String qualifiedName) {
    return shape.columns().stream()
        .map(column -> column.name() + " " + column.type())
        .collect(joining(", ", "CREATE TABLE " + qualifiedName + " (", ")"));
  }
}
