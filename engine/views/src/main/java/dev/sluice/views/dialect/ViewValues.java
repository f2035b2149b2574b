package dev.sluice.views.dialect;

import static java.util.stream.Collectors.joining;

import dev.sluice.views.program.Field;
import java.util.List;
import java.util.function.Function;

/** Expressions that turn a view's values into text, to be compared or shown. */
public interface ViewValues {
  /** SQL for a value's bytes, by which any two values sort. The word _ stands for the value. */
  String bytes();

  /** A digest in hex of some values, which differs wherever one of them does. */
  String digest(List<Field> fields, Function<Field, String> value);

  /**
   * A digest in hex that is the same for two results of one SELECT.
   *
   * @param loose whether texts that are equal under their collation are the same
   */
  String resultDigest(List<Field> fields, Function<Field, String> value, boolean loose);

  /** A digest's bytes. */
  String unhex(String digest);

  /** A number from a digest's first 60 bits. */
  String number(String digest);

  /** The first characters of a value as people read it, with bytes in hex. */
  String readable(Field field, String value, int length);

  String literal(String text);

  /** Shows some values to people, as in {@code id=7, code=a}. */
  default String shown(List<Field> fields, Function<Field, String> value) {
    // PostgreSQL gives a function at most 100 arguments.
    return fields.stream()
        .limit(40)
        .map(
            field ->
                "%s, COALESCE(%s, 'NULL')"
                    .formatted(
                        literal((field.equals(fields.get(0)) ? "" : ", ") + field.name() + "="),
                        readable(field, value.apply(field), 100)))
        .collect(joining(", ", "CONCAT(", ")"));
  }
}
