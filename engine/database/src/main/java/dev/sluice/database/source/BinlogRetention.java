package dev.sluice.database.source;

import com.google.common.primitives.Longs;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Session;
import java.util.Optional;

/** How long a source keeps its binlog. */
public final class BinlogRetention {
  private BinlogRetention() {}

  /** What to do about a retention of under a day. */
  public static Optional<String> warning(Session source) {
    Optional<Long> rdsHours = rdsHours(source);
    if (rdsHours.isPresent()) {
      return rdsHours
          .filter(hours -> hours < 24)
          .map(
              hours ->
                  text(
                      hours * 3600,
                      "CALL mysql.rds_set_configuration('binlog retention hours', 168)"));
    }
    if (source.first("SELECT @@basedir").orElse("").startsWith("/rdsdbbin/")) {
      return Optional.of(
          "Amazon RDS keeps no binlog unless it is told to, and this account cannot see the setting. Check it with: CALL mysql.rds_show_configuration");
    }
    // Where the setting is in days, its least value is one day.
    return source.query("SHOW GLOBAL VARIABLES LIKE 'binlog_expire_logs_seconds'").stream()
        .map(row -> Long.parseLong(String.valueOf(row.get(1))))
        .filter(seconds -> seconds > 0 && seconds < 86_400)
        .map(seconds -> text(seconds, "SET GLOBAL binlog_expire_logs_seconds = 604800"))
        .findFirst();
  }

  private static Optional<Long> rdsHours(Session source) {
    try {
      return source
          .first(
              "SELECT IFNULL(value, 0) FROM mysql.rds_configuration WHERE name = 'binlog retention hours'")
          .map(Longs::tryParse);
    } catch (DatabaseException e) {
      if (!e.missingOrDenied()) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private static String text(long seconds, String remedy) {
    return "The source keeps its binlog for only %d minutes. After a longer outage every table is compared in full. To keep a week, run: %s"
        .formatted(seconds / 60, remedy);
  }
}
