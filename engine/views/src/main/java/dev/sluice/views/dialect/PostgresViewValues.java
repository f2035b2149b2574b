package dev.sluice.views.dialect;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.pipeline.Account;
import dev.sluice.database.Dialect;
import dev.sluice.views.program.Field;
import java.util.List;
import java.util.function.Function;

/** A view's values as PostgreSQL prints them. */
record PostgresViewValues() implements ViewValues {
  @Override
  public String bytes() {
    return "(CAST((_) AS text) COLLATE \"C\")";
  }

  @Override
  public String digest(List<Field> fields, Function<Field, String> value) {
    return fields.stream()
        .map(value)
        .collect(joining(", ", "encode(sha256(convert_to(ROW(", ")::text, 'UTF8')), 'hex')"));
  }

  /** Equal numbers may end in more zeros or fewer, as a sum does once its longest term has gone. */
  @Override
  public String resultDigest(List<Field> fields, Function<Field, String> value, boolean loose) {
    return digest(
        fields,
        field ->
            field.type().equals("numeric")
                ? "trim_scale(" + value.apply(field) + ")"
                : value.apply(field));
  }

  @Override
  public String unhex(String digest) {
    return "decode(" + digest + ", 'hex')";
  }

  @Override
  public String number(String digest) {
    return "('x' || left(" + digest + ", 15))::bit(60)::bigint";
  }

  @Override
  public String readable(Field field, String value, int length) {
    return "left((%s)::text, %d) COLLATE \"C\"".formatted(value, length);
  }

  @Override
  public String literal(String text) {
    return Dialect.of(Account.Kind.POSTGRESQL).literal(text);
  }
}
