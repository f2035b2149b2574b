package dev.sluice.database;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A server's flavour and release. The number is written as in a versioned comment: 80402 is 8.4.2.
 */
public record ServerVersion(boolean mariaDb, int number) {
  /** MariaDB may put "5.5.5-" before its own. */
  private static final Pattern NUMBER =
      Pattern.compile("(?:5\\.5\\.5-)?(\\d{1,3})\\.(\\d{1,2})\\.(\\d+)");

  public static ServerVersion parse(String text) {
    Matcher parts = NUMBER.matcher(text);
    int number =
        parts.lookingAt()
            ? Integer.parseInt(parts.group(1)) * 10_000
                + Integer.parseInt(parts.group(2)) * 100
                + Math.min(99, Integer.parseInt(parts.group(3)))
            : 0;
    return new ServerVersion(text.contains("MariaDB"), number);
  }

  public boolean isSupported() {
    return number >= (mariaDb ? 100500 : 50709);
  }

  public boolean isMySqlBefore(int release) {
    return !mariaDb && number < release;
  }

  /**
   * MySQL 5.7 needs SUPER for it. MariaDB made it a session variable in 10.5.17, 10.6.9, 10.7.5,
   * 10.8.4 and 10.9.2.
   */
  public boolean setsTimestampDefaults() {
    return !mariaDb
        ? number >= 80000
        : number
            >= Map.of(1005, 100517, 1006, 100609, 1007, 100705, 1008, 100804, 1009, 100902)
                .getOrDefault(number / 100, 0);
  }

  @Override
  public String toString() {
    return "%s %d.%d.%d"
        .formatted(
            mariaDb ? "MariaDB" : "MySQL", number / 10_000, number / 100 % 100, number % 100);
  }
}
