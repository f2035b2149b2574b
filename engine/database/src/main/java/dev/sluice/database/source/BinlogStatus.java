package dev.sluice.database.source;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The end of the source's binlog, and the databases that the server leaves out of it.
 *
 * @param end where the next event will be written
 * @param only the databases that are logged, or none for all
 * @param ignored the databases that are not
 */
public record BinlogStatus(BinlogPosition end, List<String> only, List<String> ignored) {
  public static BinlogStatus read(Session session) {
    // MySQL 8.2 renamed the statement.
    List<List<@Nullable String>> rows =
        session.query(
            session.isMariaDb() || session.version().isMySqlBefore(80200)
                ? "SHOW MASTER STATUS"
                : "SHOW BINARY LOG STATUS");
    if (rows.isEmpty()) {
      throw new Refusal(
          "The source's binlog is off.",
          "Set log_bin in the server's configuration and restart it.");
    }
    List<@Nullable String> row = rows.get(0);
    return new BinlogStatus(
        new BinlogPosition(requireNonNull(row.get(0)), Long.parseLong(requireNonNull(row.get(1)))),
        names(row.get(2)),
        names(row.get(3)));
  }

  public boolean logs(String database) {
    return only.isEmpty() ? !ignored.contains(database) : only.contains(database);
  }

  private static List<String> names(@Nullable String list) {
    return list == null ? List.of() : Splitter.on(',').omitEmptyStrings().splitToList(list);
  }
}
