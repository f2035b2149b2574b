package dev.sluice.database;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.sluice.core.plan.ForeignKey;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableName;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What only {@code SHOW CREATE TABLE} tells an account that holds nothing but SELECT. */
public final class CreateStatement {
  private static final String NAME = "`(?:[^`]|``)++`";
  private static final String NAMES = NAME + "(?:, ?" + NAME + ")*+";
  private static final Pattern ONE_NAME = Pattern.compile(NAME);
  private static final Pattern TABLE = Pattern.compile(NAME + "(?:\\." + NAME + ")?");
  private static final Pattern UNION =
      Pattern.compile("^\\).* UNION=\\((.*)\\)", Pattern.MULTILINE);
  private static final Pattern FOREIGN_KEY =
      Pattern.compile(
          "^  CONSTRAINT "
              + NAME
              + " FOREIGN KEY \\(("
              + NAMES
              + ")\\) REFERENCES ("
              + NAME
              + "(?:\\."
              + NAME
              + ")?) \\(("
              + NAMES
              + ")\\)(.*)$",
          Pattern.MULTILINE);

  /** A foreign key that changes this table's rows, and the table that it refers to. */
  public record Cascade(TableName parent, ForeignKey key) {}

  private final TableName table;
  private final String text;

  public CreateStatement(Session session, TableName table) {
    this.table = table;
    this.text = requireNonNull(session.query("SHOW CREATE TABLE " + table.sql()).get(0).get(1));
  }

  public List<Cascade> cascades() {
    return FOREIGN_KEY
        .matcher(text)
        .results()
        .map(
            key ->
                new Cascade(
                    tableNamed(key.group(2)),
                    new ForeignKey(
                        table,
                        names(key.group(1)),
                        names(key.group(3)),
                        action(key.group(4), "DELETE"),
                        action(key.group(4), "UPDATE"))))
        .filter(
            cascade ->
                cascade.key.onDelete() != ForeignKey.Action.NONE
                    || cascade.key.onUpdate() != ForeignKey.Action.NONE)
        .toList();
  }

  private static ForeignKey.Action action(String clauses, String event) {
    if (clauses.contains("ON " + event + " CASCADE")) {
      return ForeignKey.Action.CASCADE;
    }
    return clauses.contains("ON " + event + " SET")
        ? ForeignKey.Action.SET_NULL
        : ForeignKey.Action.NONE;
  }

  /**
   * What follows a column's type and nullability, such as its default, which MODIFY must repeat.
   */
  public String attributes(Column column) {
    Matcher line =
        Pattern.compile(
                "^  "
                    + Pattern.quote(
                        TableName.quote(column.name()) + " " + column.type().declaration())
                    + "(?: CHARACTER SET \\w+)?(?: COLLATE \\w+)?(?: NOT NULL| NULL)?(?: DEFAULT NULL)?(.*?),?$",
                Pattern.MULTILINE)
            .matcher(text);
    return line.find() ? line.group(1) : "";
  }

  /** The tables that a MERGE table writes to. */
  public List<TableName> parts() {
    Matcher union = UNION.matcher(text);
    return union.find()
        ? TABLE.matcher(union.group(1)).results().map(part -> tableNamed(part.group())).toList()
        : List.of();
  }

  private TableName tableNamed(String quoted) {
    List<String> names = names(quoted);
    return new TableName(
        names.size() == 2 ? names.get(0) : table.database(), Iterables.getLast(names));
  }

  private static List<String> names(String quoted) {
    return ONE_NAME
        .matcher(quoted)
        .results()
        .map(name -> name.group().substring(1, name.group().length() - 1).replace("``", "`"))
        .toList();
  }
}
