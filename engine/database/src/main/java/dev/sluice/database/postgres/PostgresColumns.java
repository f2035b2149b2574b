package dev.sluice.database.postgres;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.TargetColumns;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The names and types that PostgreSQL's columns get, and the values that they cannot hold. */
final class PostgresColumns implements TargetColumns {
  /** The server cuts a longer name, and only sends a notice. */
  private static final int LONGEST_NAME = 63;

  /** Of MySQL's DECIMAL. */
  private static final int MOST_DIGITS = 65;

  private static final Set<String> SYSTEM_COLUMNS =
      Set.of("tableoid", "xmin", "xmax", "cmin", "cmax", "ctid");

  /** As the server folds a name that is not quoted. */
  @Override
  public String name(String wanted) {
    return Ascii.toLowerCase(wanted);
  }

  @Override
  public Optional<String> whyUnfit(String name) {
    return SYSTEM_COLUMNS.contains(name)
        ? Optional.of("PostgreSQL has a system column named " + name + ".")
        : whyTooLong(name);
  }

  @Override
  public Optional<String> whyUnfit(TableName name) {
    return name.database().startsWith("pg_")
        ? Optional.of("PostgreSQL keeps the schemas that start with pg_ for itself.")
        : whyTooLong(name.database()).or(() -> whyTooLong(name.table()));
  }

  @Override
  public ColumnType typeFor(ColumnType produced) {
    return PostgresTypes.holding(produced);
  }

  @Override
  public ColumnType formOf(ColumnType column, ColumnType produced) {
    ColumnType exact = PostgresTypes.holding(produced);
    boolean holds =
        switch (column.sql()) {
          // The server refuses a number that is out of range.
          case SMALLINT, INT, BIGINT -> produced.family() == Family.INTEGER;
          case DECIMAL ->
              (produced.family() == Family.INTEGER || produced.family() == Family.DECIMAL)
                  && (column.equals(PostgresTypes.ANY_NUMBER) || column.scale() == exact.scale());
          case VARCHAR, LONGTEXT ->
              exact.family() == Family.TEXT && column.length() >= exact.length();
          default -> column.sql() == exact.sql() && column.scale() == exact.scale();
        };
    return holds ? produced : column;
  }

  @Override
  public Optional<ColumnType> inMySqlTerms(ColumnType column) {
    return Optional.ofNullable(
        switch (column.sql()) {
          // PostgresTypes describes each type that MySQL lacks as this one.
          case INET6 -> null;
          case DECIMAL ->
              column.length() > MOST_DIGITS
                  ? null
                  : ColumnType.decimal((int) column.length(), column.scale());
          // An interval that was computed has no precision of its own, and may hold days.
          case DATETIME, TIMESTAMP, TIME ->
              column.declaration().equals("interval(6)")
                  ? null
                  : ColumnType.temporal(column.sql(), column.scale());
          case CHAR, VARCHAR, LONGTEXT -> ColumnType.text(column.length(), "utf8mb4_bin");
          case LONGBLOB -> ColumnType.bytes(column.length());
          default -> ColumnType.of(column.sql());
        });
  }

  @Override
  public Set<String> convertedCharsets(List<ColumnType> produced) {
    return produced.stream()
        .filter(type -> type.family() == Family.TEXT && !type.storesUtf8())
        .map(ColumnType::charset)
        .collect(toSet());
  }

  @Override
  public Optional<Function<Object, Optional<String>>> guard(Plan plan, Output output) {
    ValueText form = new ValueText(output.stored().type(), plan.facts());
    return form.holdsAll()
        ? Optional.empty()
        : Optional.of(value -> form.flaw(value).map(flaw -> explain(flaw, plan, output)));
  }

  private static String explain(Flaw flaw, Plan plan, Output output) {
    String value =
        output.origin() == Output.Origin.COMPUTED
            ? "(" + plan.ruleOf(output).expression() + ")"
            : TableName.quote(output.source());
    if (Column.indexOf(plan.keyColumns(), output.source()) >= 0) {
      return flaw.cause + " The column is in the key, so mend the row in the source.";
    }
    if (flaw.rule.isEmpty()) {
      return flaw.cause + " Mend the value in the source, or omit the column.";
    }
    return flaw.cause
        + (output.produced().sql() == SqlType.TIMESTAMP
            ? " A rule turns a TIMESTAMP into the source's local time, with no zone."
            : "")
        + " To let the row in, give "
        + output.source()
        + " this rule under set: "
        + flaw.rule.replace("VALUE", value);
  }

  private static Optional<String> whyTooLong(String name) {
    int bytes = Utf8.encodedLength(name);
    return bytes <= LONGEST_NAME
        ? Optional.empty()
        : Optional.of(
            "The name %s has %d bytes, and PostgreSQL would cut it to %d."
                .formatted(name, bytes, LONGEST_NAME));
  }
}
