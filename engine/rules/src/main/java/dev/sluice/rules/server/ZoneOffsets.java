package dev.sluice.rules.server;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.sluice.core.schema.ServerProbe;
import java.util.List;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The server's time zone, as the instants at which its offset changes. They are found by asking,
 * because SYSTEM has no name and the server's zone tables need not match Java's.
 */
public final class ZoneOffsets {
  private static final int DAY = 86_400;
  private static final int DAYS = (int) ((1L << 32) / DAY);

  /** The last instant whose offset is asked for, in the year 2106. */
  static final long LAST_ASKED = (DAYS - 1L) * DAY;

  private static final String OFFSET =
      "TIMESTAMPDIFF(SECOND, '1970-01-01', FROM_UNIXTIME(#)) - (#)";

  private final NavigableMap<Long, Integer> offsets = new TreeMap<>();

  private ZoneOffsets(String table) {
    Splitter.on(',')
        .withKeyValueSeparator('=')
        .split(table)
        .forEach((from, offset) -> offsets.put(Long.valueOf(from), Integer.valueOf(offset)));
  }

  static ZoneOffsets of(Facts facts) {
    return facts.table("zone", ZoneOffsets.class, ZoneOffsets::ask, ZoneOffsets::new);
  }

  /** The seconds by which local time is ahead of UTC at an instant from 1970 on. */
  public int at(long epochSecond) {
    return requireNonNull(offsets.floorEntry(epochSecond)).getValue();
  }

  /** Whether local time never repeats or skips. */
  public boolean fixed() {
    return offsets.size() == 1;
  }

  private static String ask(ServerProbe probe) {
    if (Server.value(probe, "@@time_zone").matches("[+-].*")) {
      return "0=" + Server.value(probe, OFFSET.replace("#", String.valueOf(DAY)));
    }
    return changes(probe, OFFSET).entrySet().stream().map(Object::toString).collect(joining(","));
  }

  /** The instants at which an expression for the offset at the instant {@code #} changes. */
  static SortedMap<Long, String> changes(ServerProbe probe, String offsetAt) {
    SortedMap<Long, String> changes = changes(probe, offsetAt, List.of(0L), DAY, DAYS);
    int span = DAY;
    for (int step : new int[] {1800, 60, 1}) {
      int before = span;
      List<Long> starts = changes.keySet().stream().map(at -> Math.max(0, at - before)).toList();
      changes = changes(probe, offsetAt, starts, step, span / step + 1);
      span = step;
    }
    return changes;
  }

  /** Samples evenly from each start, and keeps the samples that differ from the one before. */
  private static SortedMap<Long, String> changes(
      ServerProbe probe, String offsetAt, List<Long> starts, int step, int count) {
    String instant = "s + n * " + step;
    String sql =
        "SELECT %s, %s FROM (%s) starts, %s ORDER BY 1 LIMIT %d"
            .formatted(
                instant,
                offsetAt.replace("#", instant),
                starts.stream().map(s -> "SELECT " + s + " s").collect(joining(" UNION ALL ")),
                CodePoints.numbers(count),
                starts.size() * count);
    SortedMap<Long, String> changes = new TreeMap<>();
    String last = "";
    for (List<@Nullable String> row : probe.query(sql)) {
      String offset = row.get(1);
      if (offset != null && !offset.equals(last)) {
        changes.put(Long.valueOf(requireNonNull(row.get(0))), offset);
        last = offset;
      }
    }
    return changes;
  }
}
