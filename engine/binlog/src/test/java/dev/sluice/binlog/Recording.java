package dev.sluice.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.binlog.BinlogEvent.Boundary;
import dev.sluice.binlog.BinlogEvent.ColumnsInDoubt;
import dev.sluice.binlog.BinlogEvent.Rows;
import dev.sluice.binlog.BinlogEvent.RowsInDoubt;
import dev.sluice.binlog.BinlogEvent.XaCommitted;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.TableSchema;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** What a feed reported, and ways to look at it. */
public record Recording(Source source, List<BinlogEvent> events) {
  /** Reads until the last boundary is the end of the binlog. */
  public static Recording toEnd(Source source, BinlogFeed feed) {
    return until(source, feed, at -> at.position().equals(source.now().position()));
  }

  /** Reads until the last event is a boundary that meets a condition. */
  public static Recording until(Source source, BinlogFeed feed, Predicate<ResumePoint> done) {
    List<BinlogEvent> events = new ArrayList<>();
    Instant deadline = Instant.now().plusSeconds(60);
    while (events.isEmpty()
        || !(events.get(events.size() - 1) instanceof Boundary last && done.test(last.point()))) {
      assertThat(Instant.now()).as("the last boundary, after %s", events).isBefore(deadline);
      try {
        events.addAll(feed.poll(Duration.ofMillis(200)));
        feed.acknowledge();
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
    }
    return new Recording(source, events);
  }

  public <E> List<E> only(Class<E> type) {
    return events.stream().filter(type::isInstance).map(type::cast).toList();
  }

  public ResumePoint end() {
    return ((Boundary) events.get(events.size() - 1)).point();
  }

  /** The images, before or after, of the events of one kind. */
  public List<Object[]> images(TableSchema schema, RowImages.Kind kind, boolean after) {
    List<Object[]> images = new ArrayList<>();
    for (Rows rows : only(Rows.class)) {
      if (rows.images().kind() == kind) {
        assertThat(rows.images().read(schema, all(schema), (b, a) -> images.add(after ? a : b)))
            .as("the rows fit %s", schema)
            .isTrue();
      }
    }
    return images;
  }

  /** A line for each row and doubt, by the tables' present columns; {@code ?} is UNKNOWN. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    for (BinlogEvent event : events) {
      if (event instanceof Rows rows) {
        TableSchema schema = source.schema(rows.table());
        if (!rows.images().read(schema, all(schema), (b, a) -> lines.add(change(b, a)))) {
          lines.add("misfit");
        }
      } else if (event instanceof ColumnsInDoubt doubt) {
        lines.add("columns? " + doubt.table());
      } else if (event instanceof RowsInDoubt doubt) {
        lines.add("rows? " + doubt.table());
      } else if (event instanceof BinlogEvent.Written written) {
        lines.add("written " + written.table());
      } else if (event instanceof XaCommitted commit) {
        lines.add("xa " + commit.xid());
      }
    }
    return lines;
  }

  public static int[] all(TableSchema schema) {
    return IntStream.range(0, schema.columns().size()).toArray();
  }

  private static String change(Object[] before, Object[] after) {
    return (before == null ? "" : "-" + show(before)) + (after == null ? "" : "+" + show(after));
  }

  private static String show(Object[] row) {
    return Arrays.stream(row).map(v -> RowImages.UNKNOWN.equals(v) ? "?" : v).toList().toString();
  }
}
