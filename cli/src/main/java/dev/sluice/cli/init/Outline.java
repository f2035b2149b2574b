package dev.sluice.cli.init;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Dialect;
import java.util.List;
import java.util.Set;

/**
 * What the user chose. It holds no password.
 *
 * @param name the pipeline's
 * @param reader the account to make on the source
 * @param writer the account to make on the target
 * @param tables in the order of the file
 * @param whole the databases that one entry each is to follow whole
 */
record Outline(String name, Login reader, Login writer, List<Table> tables, Set<String> whole) {
  static final String READER_VARIABLE = "SLUICE_SOURCE_PASSWORD";
  static final String WRITER_VARIABLE = "SLUICE_TARGET_PASSWORD";

  static final String MASK_VARIABLE = "SLUICE_MASK_KEY";

  /** An account, with the host that its server sees it come from. */
  record Login(String url, String user, String host) {
    Account.Kind kind() {
      return Account.Kind.of(url);
    }

    String sql() {
      return switch (kind()) {
        case MYSQL -> TableName.quote(user) + "@" + TableName.quote(host);
        case POSTGRESQL -> Dialect.of(kind()).quote(user);
      };
    }
  }

  record Table(TableSchema source, TableName target) {}

  List<TableSchema> sourcesIn(String database) {
    return tables.stream()
        .map(Table::source)
        .filter(table -> table.name().database().equals(database))
        .toList();
  }

  /** Whether the file has masks in force. Those of a single table are only comments. */
  boolean masks() {
    return whole.stream().anyMatch(database -> !Sensitive.in(sourcesIn(database)).mask().isEmpty());
  }

  boolean onOneServer() {
    return reader.url.equals(writer.url);
  }
}
