package dev.sluice.database.postgres;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.value.Key;
import dev.sluice.database.KeyConditions;
import dev.sluice.database.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * Conditions on a key whose columns all sort upward. They compare whole rows, which is the form
 * that PostgreSQL turns into an index range.
 */
final class PostgresKeys implements KeyConditions {
  private static final Pattern DATE =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\d(?:[ T](?:[01]\\d|2[0-3])(?::[0-5]\\d){1,2}(?:\\.\\d{1,6})?)?");
  private static final Pattern TIME =
      Pattern.compile("-?\\d{1,3}(?::[0-5]\\d){1,2}(?:\\.\\d{1,6})?");
  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(?:-?\\p{XDigit}{4}){3}-?\\p{XDigit}{12}");

  private final List<String> names;
  private final List<ValueText> forms;

  PostgresKeys(List<Column> columns, Map<String, String> facts) {
    this.names = Column.names(columns);
    this.forms = columns.stream().map(column -> new ValueText(column.type(), facts)).toList();
  }

  @Override
  public List<List<Key>> statements(List<Key> keys) {
    return Lists.partition(
        keys, names.size() == 1 && forms.get(0).type().family() == Family.INTEGER ? 5_000 : 500);
  }

  @Override
  public String orderBy(int parts, boolean reversed) {
    return names.stream()
        .limit(parts)
        .map(name -> Quoting.name(name) + (reversed ? " DESC" : ""))
        .collect(joining(", "));
  }

  /** A key that PostgreSQL cannot hold has no row there, and is left out. */
  @Override
  public Sql among(Sql sql, List<Key> keys) {
    StringJoiner rows =
        new StringJoiner(",", "(" + Quoting.names(names) + ") IN (", ")").setEmptyValue("FALSE");
    for (Key key : keys) {
      List<String> values = literals(key);
      if (values.size() == names.size()) {
        rows.add("(" + String.join(",", values) + ")");
      }
    }
    return sql.add(rows.toString());
  }

  @Override
  public Sql after(Sql sql, Key key) {
    return range(sql, key, ">", ">=");
  }

  @Override
  public Sql upTo(Sql sql, Key key) {
    return range(sql, key, "<=", "<");
  }

  /** The source's range may end at a zero date, which lies just before a date that exists. */
  private Sql range(Sql sql, Key key, String operator, String operatorForNextDay) {
    List<String> values = literals(key);
    int held = values.size();
    if (held < names.size()) {
      if (!(key.values()[held] instanceof String text
          && forms.get(held).isDate()
          && DATE.matcher(text).matches())) {
        throw new Refusal(
            "That is no value of the key column " + names.get(held) + ".",
            "Give a " + forms.get(held).type().declaration() + ".");
      }
      values.add(Quoting.text(Dates.dayAfter(text)));
    }
    return sql.add(
        "(%s) %s (%s)"
            .formatted(
                Quoting.names(names.subList(0, values.size())),
                held < names.size() ? operatorForNextDay : operator,
                String.join(",", values)));
  }

  /** A key's values up to the first that PostgreSQL cannot hold. */
  private List<String> literals(Key key) {
    List<String> values = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      Object value = key.values()[i];
      ValueText form = forms.get(i);
      if (value == null || !isWellFormed(value, form) || form.flaw(value).isPresent()) {
        break;
      }
      // A quoted number would take the column's type, and fail where it is out of that range.
      values.add(
          value instanceof Number && !(value instanceof Double)
              ? form.write(value)
              : Quoting.text(form.write(value)));
    }
    return values;
  }

  /** A user may have typed it. */
  private static boolean isWellFormed(Object value, ValueText form) {
    SqlType sql = form.type().sql();
    Pattern syntax =
        form.isDate() ? DATE : sql == SqlType.TIME ? TIME : sql == SqlType.UUID ? UUID : null;
    return syntax == null || (value instanceof String text && syntax.matcher(text).matches());
  }
}
