package dev.sluice.cli.init;

import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import java.util.List;

/**
 * What the user chose. It holds no password.
 *
 * @param name the pipeline's
 * @param reader the account to make on the source
 * @param writer the account to make on the target
 * @param tables in the order of the file
 */
record Outline(String name, Login reader, Login writer, List<Table> tables) {
  static final String READER_VARIABLE = "SLUICE_SOURCE_PASSWORD";
  static final String WRITER_VARIABLE = "SLUICE_TARGET_PASSWORD";

  /** An account, with the host that its server sees it come from. */
  record Login(String url, String user, String host) {
    String sql() {
      return TableName.quote(user) + "@" + TableName.quote(host);
    }
  }

  record Table(TableSchema source, TableName target) {}

  boolean onOneServer() {
    return reader.url.equals(writer.url);
  }
}
