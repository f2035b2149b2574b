package dev.sluice.binlog;

import static dev.sluice.binlog.Source.T;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.binlog.server.Configurations;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.TableSchema;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Prints how fast each feed reads and decodes a backlog, on MariaDB. */
@EnabledIfSystemProperty(named = "throughput", matches = "true")
@ExtendWith(Source.Shared.class)
final class ThroughputTest {
  private static final int RUNS = 3;

  private final Source source;

  ThroughputTest(Source source) {
    this.source = source;
  }

  @ParameterizedTest
  @CsvSource({"1, 2000000", "500000, 1"})
  void readsABacklog(int transactions, int rowsEach, @TempDir Path state) throws Exception {
    source.run("CREATE TABLE raw.t (id INT PRIMARY KEY, name VARCHAR(20), age INT)");
    ResumePoint from = source.now();
    source.run(
        """
        USE raw;
        FOR i IN 0..%d DO
          INSERT INTO t SELECT i * %2$d + seq, CONCAT('person ', seq), seq %% 40 FROM seq_1_to_%2$d;
        END FOR
        """
            .formatted(transactions - 1, rowsEach));
    long rows = (long) transactions * rowsEach;
    String shape = "%d transactions of %d rows, ".formatted(transactions, rowsEach);
    for (int run = 0; run < RUNS; run++) {
      drain(shape + "in process", Feeds.inProcess(source.reader(), from, Set.of(T)), rows);
      Configurations.serve(
          source.reader(),
          state,
          access -> drain(shape + "by server", Feeds.fromServer(access, from, Set.of(T)), rows));
    }
  }

  private void drain(String label, BinlogFeed feed, long rows) throws InterruptedException {
    TableSchema schema = source.schema(T);
    int[] all = Recording.all(schema);
    LongAdder seen = new LongAdder();
    long start = System.nanoTime();
    try (feed) {
      while (seen.sum() < rows) {
        for (BinlogEvent event : feed.poll(Duration.ofSeconds(1))) {
          if (event instanceof BinlogEvent.Rows change) {
            change.images().read(schema, all, (before, after) -> seen.increment());
          }
        }
      }
    }
    System.out.printf("%s: %,.0f rows/s%n", label, rows * 1e9 / (System.nanoTime() - start));
    assertThat(seen.sum()).isEqualTo(rows);
  }
}
