package dev.sluice.binlog.dump;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.binlog.BinlogEvent;
import dev.sluice.binlog.FeedException;
import dev.sluice.binlog.RowImages;
import dev.sluice.binlog.rows.BinlogRows;
import dev.sluice.binlog.rows.TableLayout;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.TableName;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class EventQueueTest {
  private final EventQueue queue = new EventQueue();

  @Test
  void keepsOnlyTheLastOfConsecutiveBoundaries() throws InterruptedException {
    BinlogEvent rows = rows(1);
    Stream.of(boundary(1), boundary(2), rows, boundary(3), boundary(4)).forEach(queue::put);
    assertThat(queue.take(Duration.ZERO)).containsExactly(boundary(2), rows, boundary(4));
  }

  @Test
  void holdsUpItsWriterWhenFull() throws InterruptedException {
    queue.put(rows(20 << 20));
    Thread writer = new Thread(() -> queue.put(boundary(1)));
    writer.start();
    await().atMost(Duration.ofMinutes(1)).until(() -> writer.getState() == Thread.State.WAITING);
    assertThat(queue.take(Duration.ZERO)).hasSize(1);
    assertThat(queue.take(Duration.ofMinutes(1))).containsExactly(boundary(1));
  }

  @Test
  void failsOnlyAfterWhatCameBefore() throws InterruptedException {
    queue.put(boundary(1));
    queue.close();
    queue.put(boundary(2));
    assertThat(queue.take(Duration.ZERO)).containsExactly(boundary(1));
    assertThatThrownBy(() -> queue.take(Duration.ZERO)).isInstanceOf(FeedException.class);
  }

  private static BinlogEvent boundary(long offset) {
    return new BinlogEvent.Boundary(new ResumePoint(new BinlogPosition("b.1", offset), ""), 0);
  }

  private static BinlogEvent rows(int bytes) {
    TableLayout layout = new TableLayout(new byte[0]);
    BinlogRows images = new BinlogRows(RowImages.Kind.INSERT, layout, false, new byte[bytes]);
    return new BinlogEvent.Rows(new TableName("raw", "t"), images, new BinlogPosition("b.1", 0));
  }
}
