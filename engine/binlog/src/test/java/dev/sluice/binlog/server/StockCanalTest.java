package dev.sluice.binlog.server;

import static dev.sluice.binlog.Source.T;
import static dev.sluice.binlog.server.Configurations.SHIPPED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.binlog.BinlogEvent;
import dev.sluice.binlog.BinlogFeed;
import dev.sluice.binlog.RandomTable;
import dev.sluice.binlog.Recording;
import dev.sluice.binlog.RowImages;
import dev.sluice.binlog.Source;
import dev.sluice.binlog.client.CanalClient;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableSchema;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A feed from Canal's own parser. */
@ExtendWith(Source.Shared.class)
@Timeout(120)
final class StockCanalTest {
  private static final String CREATE = "CREATE TABLE raw.t (id INT PRIMARY KEY, v VARCHAR(9))";

  private final Source source;
  private CanalServer server;
  private ResumePoint from;
  @TempDir private Path state;

  StockCanalTest(Source source) {
    this.source = source;
  }

  @AfterEach
  void stopServer() {
    server.close();
  }

  @Test
  void reportsRowsAndDoubts() {
    start(CREATE);
    assertThat(
            record(
                    """
                    INSERT INTO raw.t VALUES (1, '中é'); UPDATE raw.t SET v = NULL;
                    CREATE TABLE clean.t (id INT); INSERT INTO clean.t VALUES (1);
                    TRUNCATE raw.t; INSERT INTO raw.t VALUES (2, 'b');
                    SET binlog_row_image = MINIMAL; DELETE FROM raw.t;
                    SET binlog_format = STATEMENT; INSERT INTO raw.t VALUES (3, 'c')
                    """)
                .lines())
        .containsExactly(
            "+[1, 中é]",
            "-[1, 中é]+[1, null]",
            "columns? raw.t",
            "+[2, b]",
            "-[2, ?]",
            "rows? raw.t");
  }

  @Test
  void xaRowsAreDoubtedAtTheirPrepareAndTheirCommit() {
    start(CREATE);
    String prepare = "XA START 'x'; INSERT INTO raw.t VALUES (1, 'a'); XA END 'x'; XA PREPARE 'x';";
    assertThat(record(prepare + "XA ROLLBACK 'x';" + prepare + "XA COMMIT 'x'").lines())
        .containsExactly(
            "+[1, a]", "rows? raw.t", "+[1, a]", "rows? raw.t", "xa X'78',X'',1", "rows? raw.t");
  }

  @Test
  void whatWasNotAcknowledgedComesAgain() throws InterruptedException {
    start(CREATE);
    source.run("INSERT INTO raw.t VALUES (1, 'a')");
    try (BinlogFeed feed = open()) {
      List<BinlogEvent> events = List.of();
      while (events.stream().noneMatch(BinlogEvent.Rows.class::isInstance)) {
        events = feed.poll(Duration.ofSeconds(1));
      }
    }
    assertThat(record("INSERT INTO raw.t VALUES (2, 'b')").lines())
        .containsExactly("+[1, a]", "+[2, b]");
    assertThat(record("INSERT INTO raw.t VALUES (3, 'c')").lines()).endsWith("+[3, c]");
  }

  @Test
  void namesAtOtherPlacesThanInTheSchemaAreAMisfit() {
    start(CREATE);
    Recording recording = record("INSERT INTO raw.t VALUES (1, 'a')");
    source.run("ALTER TABLE raw.t MODIFY v VARCHAR(9) FIRST");
    assertThat(recording.lines()).containsExactly("misfit");
  }

  @Test
  void eachValueIsExactOrUnknown() {
    RandomTable table = new RandomTable().numbers().temporals().strings().json();
    start(table.create());
    TableSchema schema = source.schema(T);
    List<Object[]> logged = record(table.insert()).images(schema, RowImages.Kind.INSERT, true);
    List<Object[]> selected = source.select(schema);

    assertThat(logged).hasSameSizeAs(selected);
    for (int column = 0; column < schema.columns().size(); column++) {
      ColumnType type = schema.columns().get(column).type();
      boolean mayBeUnknown =
          type.family() == Family.TEXT
              || type.sql() == SqlType.TIMESTAMP
              || type.sql() == SqlType.JSON;
      for (int row = 0; row < selected.size(); row++) {
        Object value = logged.get(row)[column];
        if (!(mayBeUnknown && RowImages.UNKNOWN.equals(value))) {
          assertThat(value).as("%s", type).isEqualTo(selected.get(row)[column]);
        }
      }
    }
  }

  private void start(String create) {
    source.run(create);
    from = source.now();
    Map<String, String> environment = Configurations.environment(source.reader());
    environment.put("CANAL_PARSER", "stock");
    environment.put("CANAL_START_FILE", from.position().file());
    environment.put("CANAL_START_POSITION", Long.toString(from.position().offset()));
    environment.put("CANAL_START_TIMESTAMP", Long.toString(System.currentTimeMillis()));
    server = new CanalServer(ServerSettings.read(SHIPPED, state, environment));
  }

  private BinlogFeed open() {
    BinlogFeed feed = CanalClient.open(Configurations.access(server), from, Set.of(T));
    assertThat(feed.reportsEverything()).isFalse();
    return feed;
  }

  /** Compares offsets alone, since Canal may name the file before. */
  private Recording record(String script) {
    try (BinlogFeed feed = open()) {
      source.run(script);
      long end = source.endOfChanges(from.position());
      return Recording.until(source, feed, at -> at.position().offset() == end);
    }
  }
}
