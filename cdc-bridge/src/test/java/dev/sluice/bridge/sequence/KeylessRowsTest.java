package dev.sluice.bridge.sequence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import com.google.common.collect.Iterables;
import dev.sluice.core.lane.Change;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.lanes.LanePublisher;
import dev.sluice.lanes.Topics;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

class KeylessRowsTest {
  @Test
  void aSinkGetsTheChangesAfterTheCopyAndInTheirOrder() {
    TableName name = new TableName("raw", "t");
    List<Column> columns = List.of(new Column("n", ColumnType.of(SqlType.INT), true));
    TableSchema schema = new TableSchema(name, columns, List.of(), 0, false, true, "");
    Plan plan =
        new Plan(
            "log",
            schema,
            schema,
            new Sink("log", ""),
            RuleSet.NONE,
            0,
            columns,
            List.of(),
            null,
            List.of(),
            Map.of());
    MockProducer<String, byte[]> kafka =
        new MockProducer<>(true, null, new StringSerializer(), new ByteArraySerializer());
    try (LanePublisher publisher = new LanePublisher(kafka, null, new Topics("test"), 1)) {
      publisher.fence();
      TableTrack table =
          new TableTrack(
              TableEntry.of(name, name, RuleSet.NONE),
              TablesState.Progress.NEW,
              new Signal(),
              Ticker.systemTicker());
      KeylessRows rows = new KeylessRows(table, plan, publisher.open(plan));
      BinlogPosition at = new BinlogPosition("binlog.000001", 4);

      rows.hold();
      rows.publish(new Object[] {1L}, new Object[] {2L}, at, true);
      rows.beginCopy();
      rows.publish(new Object[] {2L}, new Object[] {3L}, at, true);
      rows.add(List.of(Change.present(new Object[] {1L}, 0)));
      rows.release();
      publisher.sealAll();
      publisher.commit(Map.of());
    }
    assertThat(new String(Iterables.getLast(kafka.history()).value(), UTF_8).replace("\"", ""))
        .contains("changes:[[u,1],[r,1],[u,2],[r,2],[u,3]]");
  }
}
