package dev.sluice.database.postgres;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.schema.TableName;
import java.util.HexFormat;
import java.util.List;

/** Names and literals in PostgreSQL's SQL, under {@code standard_conforming_strings}. */
final class Quoting {
  private Quoting() {}

  static String name(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }

  static String name(TableName table) {
    return name(table.database()) + '.' + name(table.table());
  }

  static String names(List<String> identifiers) {
    return identifiers.stream().map(Quoting::name).collect(joining(", "));
  }

  /** The server gives it the type of whatever it is compared with. */
  static String text(String text) {
    return '\'' + text.replace("'", "''") + '\'';
  }

  /** Bytes as the text of a bytea. */
  static String hex(byte[] bytes) {
    return "\\x" + HexFormat.of().formatHex(bytes);
  }
}
