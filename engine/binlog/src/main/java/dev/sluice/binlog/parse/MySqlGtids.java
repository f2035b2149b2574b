package dev.sluice.binlog.parse;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A set of MySQL's GTIDs. It is printed after every transaction, so the usual step is cheap. */
public final class MySqlGtids {
  private static final Pattern OF_A_SERVER =
      Pattern.compile("[0-9a-f-]{36}(?::\\d++(?:-\\d++)?)++");

  private final Map<UUID, RangeSet<Long>> numbers = new HashMap<>();

  /** The numbers after {@code runStart} that came one after another, and are not in the map yet. */
  private @Nullable UUID running;

  private long runStart;
  private long runEnd;
  private String beforeRunEnd = "";

  /** Empty for a set with tags. */
  public static Optional<MySqlGtids> parse(String text) {
    MySqlGtids set = new MySqlGtids();
    for (String part : Splitter.on(',').omitEmptyStrings().split(text)) {
      if (!OF_A_SERVER.matcher(part).matches()) {
        return Optional.empty();
      }
      List<String> fields = Splitter.on(':').splitToList(part);
      for (String interval : fields.subList(1, fields.size())) {
        List<String> ends = Splitter.on('-').splitToList(interval);
        set.of(UUID.fromString(fields.get(0)))
            .add(
                Range.closedOpen(
                    Long.parseLong(ends.get(0)), Long.parseLong(Iterables.getLast(ends)) + 1));
      }
    }
    return Optional.of(set);
  }

  /** Returns false if it was there already. */
  boolean add(UUID server, long number) {
    if (server.equals(running) && number == runEnd + 1) {
      runEnd = number;
      return true;
    }
    endRun();
    RangeSet<Long> own = of(server);
    boolean added = !own.contains(number);
    own.add(Range.closedOpen(number, number + 1));
    if (own.span().upperEndpoint() == number + 1) {
      String text = print(server);
      running = server;
      runStart = number;
      runEnd = number;
      beforeRunEnd = text.substring(0, text.lastIndexOf('-') + 1);
    }
    return added;
  }

  /** As a request for a dump holds it. */
  public byte[] encoded() {
    endRun();
    int ranges = numbers.values().stream().mapToInt(own -> own.asRanges().size()).sum();
    ByteBuffer bytes =
        ByteBuffer.allocate(8 + 24 * numbers.size() + 16 * ranges).order(ByteOrder.LITTLE_ENDIAN);
    bytes.putLong(numbers.size());
    numbers.forEach(
        (server, own) -> {
          bytes
              .putLong(Long.reverseBytes(server.getMostSignificantBits()))
              .putLong(Long.reverseBytes(server.getLeastSignificantBits()));
          bytes.putLong(own.asRanges().size());
          own.asRanges()
              .forEach(
                  range -> bytes.putLong(range.lowerEndpoint()).putLong(range.upperEndpoint()));
        });
    return bytes.array();
  }

  @Override
  public String toString() {
    return running == null ? print(null) : beforeRunEnd + runEnd;
  }

  private RangeSet<Long> of(UUID server) {
    return numbers.computeIfAbsent(server, any -> TreeRangeSet.create());
  }

  private void endRun() {
    if (running != null) {
      of(running).add(Range.closedOpen(runStart, runEnd + 1));
      running = null;
    }
  }

  private String print(@Nullable UUID last) {
    return numbers.keySet().stream()
        .sorted(
            Comparator.comparing((UUID server) -> server.equals(last))
                .thenComparing(Comparator.naturalOrder()))
        .map(
            server ->
                server
                    + of(server).asRanges().stream()
                        .map(
                            range ->
                                ":" + range.lowerEndpoint() + "-" + (range.upperEndpoint() - 1))
                        .collect(joining()))
        .collect(joining(","));
  }
}
