package dev.sluice.binlog.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Sets;
import com.taobao.tddl.dbsync.binlog.CharsetConversion;
import com.taobao.tddl.dbsync.binlog.LogBuffer;
import com.taobao.tddl.dbsync.binlog.LogEvent;
import com.taobao.tddl.dbsync.binlog.event.QueryLogEvent;
import dev.sluice.binlog.rows.MariaDbCompression;
import dev.sluice.binlog.statement.Quoting;
import dev.sluice.binlog.statement.Statement;
import dev.sluice.binlog.statement.Statements;
import dev.sluice.binlog.statement.WatchedTables;
import dev.sluice.core.schema.Renames;
import dev.sluice.core.schema.TableName;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Reads query events. Canal's reader cuts the text at a zero byte, hides the SQL mode, and fails on
 * a compressed text of 128 to 255 bytes.
 */
final class QueryEvents {
  private static final byte[] BEGIN = "BEGIN".getBytes(UTF_8);
  private static final int UNSTATED = -1;

  private record Settings(long sqlMode, int clientCollation) {}

  private QueryEvents() {}

  static Statement read(RawEvent event, WatchedTables watched) {
    LogBuffer body = event.body();
    int databaseLength = body.forward(QueryLogEvent.Q_DB_LEN_OFFSET).getUint8();
    int settingsLength = body.forward(Short.BYTES).getUint16();
    int databaseOffset = body.position() + settingsLength;
    if (event.endsWith(databaseOffset + databaseLength + 1, BEGIN)) {
      return Statement.of(Statement.Kind.BEGIN);
    }
    Settings settings = settings(body.duplicate(settingsLength));
    String database = body.position(databaseOffset).getFullString(databaseLength, UTF_8);
    byte[] text = body.forward(1).getData(body.remaining());
    if (event.type() == LogEvent.QUERY_COMPRESSED_EVENT) {
      text = MariaDbCompression.expand(text);
    }
    Quoting quoting = Quoting.of(settings.sqlMode);
    String asUtf8 = new String(text, UTF_8);
    Statement statement = Statements.classify(asUtf8, quoting, database, watched);
    if (CharMatcher.ascii().matchesAllOf(asUtf8)) {
      return statement;
    }
    // A client's text is in its own character set, but one that the server composed is in UTF-8.
    String asSent = new String(text, charset(settings.clientCollation));
    Statement sent = Statements.classify(asSent, quoting, database, watched);
    Map<TableName, Renames> renames = new HashMap<>(statement.renames());
    renames.putAll(sent.renames());
    return new Statement(
        sent.kind(),
        sent.xid(),
        Set.copyOf(Sets.union(sent.named(), statement.named())),
        renames,
        Objects.equals(sent.written(), statement.written()) ? sent.written() : null,
        Objects.equals(sent.harmless(), statement.harmless()) ? sent.harmless() : null);
  }

  /** The settings come in a fixed order, and the two that matter are among the first five. */
  private static Settings settings(LogBuffer variables) {
    long sqlMode = 0;
    while (variables.hasRemaining()) {
      switch (variables.getUint8()) {
        case QueryLogEvent.Q_FLAGS2_CODE, QueryLogEvent.Q_AUTO_INCREMENT ->
            variables.forward(Integer.BYTES);
        case QueryLogEvent.Q_SQL_MODE_CODE -> sqlMode = variables.getLong64();
        case QueryLogEvent.Q_CATALOG_NZ_CODE -> variables.forward(variables.getUint8());
        case QueryLogEvent.Q_CHARSET_CODE -> {
          return new Settings(sqlMode, variables.getUint16());
        }
        default -> variables.position(variables.limit());
      }
    }
    return new Settings(sqlMode, UNSTATED);
  }

  private static Charset charset(int collation) {
    try {
      Charset known = collation == UNSTATED ? null : CharsetConversion.getNioCharset(collation);
      return known == null ? UTF_8 : known;
    } catch (IllegalArgumentException beyondCanalsTable) {
      return UTF_8;
    }
  }
}
