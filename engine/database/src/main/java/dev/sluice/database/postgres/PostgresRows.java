package dev.sluice.database.postgres;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.RowWriter;
import dev.sluice.database.Session;
import dev.sluice.database.Sql;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.ServerErrorMessage;

/**
 * Writes rows as one array for each column. So a table's statement is the same for any number of
 * rows, and the server plans it once.
 */
final class PostgresRows implements RowWriter {
  private final Session session;
  private final Consumer<Sql> run;
  private final Plan plan;

  /** The positions of the outputs that have values. The others are always NULL. */
  private final int[] sent;

  private final List<ValueText> forms;

  PostgresRows(Session session, Consumer<Sql> run, Plan plan) {
    this.session = session;
    this.run = run;
    this.plan = plan;
    this.sent =
        IntStream.range(0, plan.outputs().size())
            .filter(i -> plan.outputs().get(i).origin() != Output.Origin.BLANK)
            .toArray();
    this.forms =
        plan.storedColumns().stream()
            .map(column -> new ValueText(column.type(), plan.facts()))
            .toList();
  }

  /** Each statement takes a savepoint, and over 64 of those in a transaction slow the server. */
  @Override
  public int mostRows() {
    return 10_000;
  }

  @Override
  public long mostBytes() {
    return 2 << 20;
  }

  @Override
  public Optional<Outcome.Rejected> oversized(Outcome.Kept row) {
    return Optional.empty();
  }

  @Override
  public void put(List<Outcome.Kept> rows) {
    boolean upserts =
        !plan.targetHasSecondUniqueKey() && !new Vacancy(session, plan).holdsFor(rows);
    try (PreparedStatement insert = session.connection().prepareStatement(statement(upserts))) {
      for (int i = 0; i < sent.length; i++) {
        insert.setObject(i + 1, array(rows, sent[i]), Types.OTHER);
      }
      insert.execute();
    } catch (SQLException e) {
      throw new DatabaseException(e);
    }
  }

  @Override
  public boolean putAnotherWay(Outcome.Kept row, Runnable delete) {
    return false;
  }

  /** No foreign key refers to the table, or {@link PostgresCatalog#objection} would stop it. */
  @Override
  public void delete(String condition) {
    run.accept(Sql.of("DELETE FROM " + Quoting.name(plan.target().name()) + " WHERE " + condition));
  }

  /** The server names no column for a value that is too long or too large. */
  @Override
  public String blame(Outcome.Kept row, DatabaseException refusal) {
    Optional<ServerErrorMessage> details = PostgresErrors.details(refusal);
    return details
        .map(ServerErrorMessage::getColumn)
        .or(() -> details.map(ServerErrorMessage::getConstraint).map(this::columnsOf))
        .or(
            () ->
                IntStream.of(sent)
                    .filter(i -> outgrows(row.row()[i], i))
                    .mapToObj(i -> plan.outputs().get(i).name())
                    .findFirst())
        .orElse("");
  }

  private String columnsOf(String constraint) {
    return plan.target().indexes().stream()
        .filter(index -> index.name().equals(constraint))
        .map(index -> String.join(", ", index.columns()))
        .findFirst()
        .orElse(constraint);
  }

  private boolean outgrows(@Nullable Object value, int position) {
    if (value == null) {
      return false;
    }
    ColumnType type = column(plan.outputs().get(position).name()).type();
    String text = forms.get(position).write(value);
    return switch (type.sql()) {
      case CHAR, VARCHAR -> text.codePointCount(0, text.length()) > type.length();
      case SMALLINT -> new BigInteger(text).bitLength() >= Short.SIZE;
      case INT -> new BigInteger(text).bitLength() >= Integer.SIZE;
      case BIGINT -> new BigInteger(text).bitLength() >= Long.SIZE;
      case DECIMAL ->
          new BigDecimal(text)
                  .abs()
                  .compareTo(BigDecimal.TEN.pow(Math.max(0, (int) type.length() - type.scale())))
              >= 0;
      default -> false;
    };
  }

  private String statement(boolean upserts) {
    List<String> names = Column.names(plan.storedColumns());
    String insert =
        "INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE SELECT %s"
            .formatted(
                Quoting.name(plan.target().name()),
                Quoting.names(names),
                plan.outputs().stream()
                    .map(
                        output ->
                            output.origin() == Output.Origin.BLANK
                                ? "NULL"
                                : "unnest(?::"
                                    + PostgresTypes.unsized(column(output.name()).type())
                                    + "[])")
                    .collect(joining(", ")));
    if (!upserts) {
      return insert;
    }
    List<String> key = plan.targetKey().stream().map(name -> column(name).name()).toList();
    StringJoiner update = new StringJoiner(", ", "UPDATE SET ", "").setEmptyValue("NOTHING");
    names.stream()
        .filter(name -> !key.contains(name))
        .map(Quoting::name)
        .forEach(name -> update.add(name + " = excluded." + name));
    return insert + " ON CONFLICT (" + Quoting.names(key) + ") DO " + update;
  }

  private Column column(String name) {
    return Column.find(plan.target().columns(), name).orElseThrow();
  }

  private String array(List<Outcome.Kept> rows, int position) {
    ValueText form = forms.get(position);
    StringBuilder array = new StringBuilder(12 * rows.size());
    for (Outcome.Kept row : rows) {
      Object value = row.row()[position];
      array.append(array.isEmpty() ? '{' : ',');
      if (value == null) {
        array.append("NULL");
      } else if (value instanceof Long number) {
        array.append(number.longValue());
      } else {
        array
            .append('"')
            .append(form.write(value).replace("\\", "\\\\").replace("\"", "\\\""))
            .append('"');
      }
    }
    return array.append('}').toString();
  }
}
