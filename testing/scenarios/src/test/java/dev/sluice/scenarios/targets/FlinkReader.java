package dev.sluice.scenarios.targets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.sluice.scenarios.kit.Kafka;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.formats.json.canal.CanalJsonDeserializationSchema;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Keeps the table that a topic describes, by Flink's canal-json format. It counts rows and not
 * keys, so a message that comes twice, or takes back a row that never came, shows.
 */
final class FlinkReader implements AutoCloseable {
  private final String topic;
  private final Consumer<String, byte[]> consumer;
  private final CanalJsonDeserializationSchema format;
  private final Multiset<String> rows = HashMultiset.create();

  FlinkReader(Kafka kafka, String topic, DataTypes.Field... fields) throws Exception {
    this.topic = topic;
    this.consumer = kafka.clients().consumer();
    this.format =
        CanalJsonDeserializationSchema.builder(
                DataTypes.ROW(fields), List.of(), TypeInformation.of(RowData.class))
            .build();
    format.open(null);
  }

  List<String> rows() {
    if (consumer.assignment().isEmpty()) {
      consumer.assign(
          consumer.partitionsFor(topic).stream()
              .map(partition -> new TopicPartition(topic, partition.partition()))
              .toList());
    }
    boolean more = !consumer.assignment().isEmpty();
    while (more) {
      var messages = consumer.poll(Duration.ofMillis(20));
      messages.forEach(message -> take(message.value()));
      more = !messages.isEmpty();
    }
    return rows.stream().sorted().toList();
  }

  @Override
  public void close() {
    consumer.close();
  }

  private void take(byte[] message) {
    // Flink knows no TRUNCATE, from Canal either.
    if (new String(message, UTF_8).endsWith("\"type\":\"TRUNCATE\"}")) {
      rows.clear();
      return;
    }
    List<RowData> changes = new ArrayList<>();
    try {
      format.deserialize(message, new ListCollector<>(changes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    for (RowData change : changes) {
      String row =
          IntStream.range(0, change.getArity())
              .mapToObj(i -> String.valueOf(((GenericRowData) change).getField(i)))
              .collect(joining("|"));
      if (change.getRowKind() == RowKind.INSERT || change.getRowKind() == RowKind.UPDATE_AFTER) {
        rows.add(row);
      } else if (!rows.remove(row)) {
        rows.add("taken back, and never sent: " + row);
      }
    }
  }
}
