package dev.sluice.views.bind;

import dev.sluice.views.dialect.ViewDialect;
import dev.sluice.views.program.Field;
import java.util.List;

/** A table that a SELECT reads: an input, or a private table that holds a part of the view. */
public final class Relation {
  private final ViewDialect dialect;
  private final int number;
  private final String label;
  private final String table;
  private final String proof;
  private final List<Field> fields;
  private final List<Field> key;

  /**
   * @param number its place among the view's relations
   * @param label its name for people
   * @param table its name in SQL
   * @param proof what stands for it in the proof
   * @param key as in {@link Shape}
   */
  public Relation(
      ViewDialect dialect,
      int number,
      String label,
      String table,
      String proof,
      List<Field> fields,
      List<Field> key) {
    this.dialect = dialect;
    this.number = number;
    this.label = label;
    this.table = table;
    this.proof = proof;
    this.fields = fields;
    this.key = key;
  }

  public ViewDialect dialect() {
    return dialect;
  }

  public int number() {
    return number;
  }

  public String label() {
    return label;
  }

  public String table() {
    return table;
  }

  public String proof() {
    return proof;
  }

  public List<Field> fields() {
    return fields;
  }

  public List<Field> key() {
    return key;
  }

  public List<Field> shown() {
    return fields.stream().filter(field -> !field.hidden()).toList();
  }

  /** Columns that tell rows apart, as far as anyone can, and have the same values in the proof. */
  public List<Field> tieBreakers() {
    boolean stored = proof.equals(table) && !key.contains(Field.ID);
    return stored || key.stream().noneMatch(Field::hidden)
        ? key
        : shown().stream().filter(field -> !field.holdsShapes()).toList();
  }
}
