package dev.sluice.core.schema;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table and its database, spelt as the server spells them. */
public record TableName(String database, String table) {
  private static final String PART = "(`(?:[^`]|``)++`|[^`.]++)";
  private static final Pattern SYNTAX = Pattern.compile(PART + "\\." + PART);

  /** Reads {@code database.table}. A part that holds a dot or a backtick is put in backticks. */
  public static Optional<TableName> parse(String text) {
    Matcher parts = SYNTAX.matcher(text.strip());
    return parts.matches()
        ? Optional.of(new TableName(unquote(parts.group(1)), unquote(parts.group(2))))
        : Optional.empty();
  }

  /** Quotes an identifier for SQL. */
  public static String quote(String identifier) {
    return '`' + identifier.replace("`", "``") + '`';
  }

  /** The name as SQL text. */
  public String sql() {
    return quote(database) + '.' + quote(table);
  }

  public boolean equalsIgnoreCase(TableName other) {
    return database.equalsIgnoreCase(other.database) && table.equalsIgnoreCase(other.table);
  }

  /** The name as {@link #parse} reads it. */
  @Override
  public String toString() {
    return show(database) + '.' + show(table);
  }

  private static String show(String part) {
    return part.contains(".") || part.contains("`") ? quote(part) : part;
  }

  private static String unquote(String part) {
    return part.startsWith("`") ? part.substring(1, part.length() - 1).replace("``", "`") : part;
  }
}
