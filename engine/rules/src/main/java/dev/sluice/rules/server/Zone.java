package dev.sluice.rules.server;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.sluice.core.schema.ServerProbe;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.RuleFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A time zone as the source's CONVERT_TZ applies it, in both directions. All times are seconds
 * since 1970 began, in UTC or on the zone's clocks.
 *
 * <p>The stored form is the first offset, and then {@code at:after:first:last} for each {@link
 * Change}, with the last two counted from {@code at}.
 */
public final class Zone {
  private static final String EPOCH = "TIMESTAMP '1970-01-01 00:00:00'";
  private static final String UTC = "+00:00";
  private static final int DAY = 86_400;

  private final int firstOffset;
  private final NavigableMap<Long, Change> byInstant = new TreeMap<>();
  private final NavigableMap<Long, Change> byLocalTime = new TreeMap<>();

  /**
   * A change of the clocks, which skips or repeats the local times from start to end.
   *
   * @param at its instant
   * @param before the offset until then
   * @param after the offset from then on
   * @param first the instant that the source gives for the first of those local times
   * @param last the instant that it gives for the last
   */
  private record Change(long at, int before, int after, long first, long last) {
    long start() {
      return at + Math.min(before, after);
    }

    long end() {
      return at + Math.max(before, after) - 1;
    }

    /** The source takes all of these local times for one instant, or gives them all one offset. */
    long instant(long local) {
      if (first == last) {
        return first;
      }
      if (last - first != end() - start()) {
        throw new RuleFailure(
            "A time falls in a change of the clocks that the source converts unevenly.");
      }
      return first + local - start();
    }
  }

  private Zone(String table) {
    List<String> rows = Splitter.on(',').splitToList(table);
    firstOffset = Integer.parseInt(rows.get(0));
    int before = firstOffset;
    for (String row : rows.subList(1, rows.size())) {
      long[] fields = Splitter.on(':').splitToStream(row).mapToLong(Long::parseLong).toArray();
      long at = fields[0];
      Change change = new Change(at, before, (int) fields[1], at + fields[2], at + fields[3]);
      byInstant.put(at, change);
      byLocalTime.put(change.start(), change);
      before = change.after;
    }
  }

  static Zone named(String name, long lastSecond, Facts facts) {
    // The name goes into SQL.
    if (!name.matches("[\\w/:+-]{1,64}")) {
      throw new InvalidRule(
          "'" + name + "' is not a time zone.",
          "Write an offset such as '+08:00', a name such as 'Europe/Paris', or 'SYSTEM'.");
    }
    return facts.table(
        "zone " + name, Zone.class, probe -> ask(probe, name, lastSecond), Zone::new);
  }

  /** The local time at an instant. */
  public long localTime(long instant) {
    Map.Entry<Long, Change> latest = byInstant.floorEntry(instant);
    return instant + (latest == null ? firstOffset : latest.getValue().after);
  }

  /** The instant that the source takes a local time for. */
  public long instant(long local) {
    Map.Entry<Long, Change> latest = byLocalTime.floorEntry(local);
    if (latest == null) {
      return local - firstOffset;
    }
    Change change = latest.getValue();
    return local <= change.end() ? change.instant(local) : local - change.after;
  }

  /** Whether the offset at an instant is known. A zone that has never changed is taken to stay. */
  public boolean knows(long instant) {
    return instant <= ZoneOffsets.LAST_ASKED || byInstant.isEmpty();
  }

  private static String ask(ServerProbe probe, String name, long lastSecond) {
    String early = Server.value(probe, converted(String.valueOf(DAY), UTC, name) + " - " + DAY);
    boolean isOffset = name.matches("[+-].*");
    if (early.isEmpty()) {
      throw new InvalidRule(
          "The source does not know the time zone '%s', so CONVERT_TZ would give NULL for every row."
              .formatted(name),
          isOffset
              ? "Write an offset from '-12:59' to '+13:00'."
              : "Check the name, load the source's time zone tables with mysql_tzinfo_to_sql,"
                  + " or write an offset such as '+00:00'.");
    }
    if (isOffset) {
      return early;
    }
    // Outside this range the source converts nothing, which would look like a change.
    String instant = "LEAST(GREATEST(#, 1), " + lastSecond + ")";
    return withChanges(
        probe, name, ZoneOffsets.changes(probe, converted(instant, UTC, name) + " - " + instant));
  }

  /**
   * Asks what the source makes of each skipped or repeated span, since it resolves those of SYSTEM
   * in another way than those of its zone tables.
   */
  private static String withChanges(
      ServerProbe probe, String name, SortedMap<Long, String> offsets) {
    String first = requireNonNull(offsets.get(0L));
    List<String> spans = new ArrayList<>();
    int before = Integer.parseInt(first);
    for (Map.Entry<Long, String> entry : offsets.tailMap(1L).entrySet()) {
      Change change = new Change(entry.getKey(), before, Integer.parseInt(entry.getValue()), 0, 0);
      if (change.start() == change.end()) {
        throw new InvalidRule(
            "The source's time zone '" + name + "' counts leap seconds.",
            "Use a zone without them, or an offset such as '+00:00'.");
      }
      spans.add(
          "SELECT %s t, %s o, %s s, %s e"
              .formatted(change.at, change.after, change.start(), change.end()));
      before = change.after;
    }
    if (spans.isEmpty()) {
      return first;
    }
    List<List<@Nullable String>> rows =
        probe.query(
            "SELECT t, o, %s - t, %s - t FROM (%s) spans ORDER BY t LIMIT %s"
                .formatted(
                    converted("s", name, UTC),
                    converted("e", name, UTC),
                    String.join(" UNION ALL ", spans),
                    spans.size()));
    return rows.stream().map(row -> String.join(":", row)).collect(joining(",", first + ",", ""));
  }

  /** SQL for a time in seconds, converted from one zone to another. */
  private static String converted(String seconds, String from, String to) {
    return "TIMESTAMPDIFF(SECOND, %1$s, CONVERT_TZ(%1$s + INTERVAL (%2$s) SECOND, '%3$s', '%4$s'))"
        .formatted(EPOCH, seconds, from, to);
  }
}
