package dev.sluice.kafka;

import dev.sluice.lanes.KafkaClients;
import dev.sluice.lanes.TopicSetup;
import dev.sluice.lanes.Topics;
import dev.sluice.store.Delta;
import dev.sluice.store.Parcel;
import dev.sluice.store.SinkWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * Sends one message for each change. The last parcel's id is committed with its messages, as a
 * group's offset, so a reader of committed messages gets each once.
 */
public final class KafkaSink implements SinkWriter {
  private final String topic;
  private final Producer<String, byte[]> producer;

  /**
   * The partition under which the last parcel's id is committed as an offset. On the user's topic
   * it would show as lag.
   */
  private final TopicPartition peg;

  private final ConsumerGroupMetadata group;
  private long delivered;

  public KafkaSink(KafkaClients clients, Topics own, String mirror, String topic)
      throws InterruptedException {
    try (Admin admin = clients.admin()) {
      new TopicSetup(admin).createIfMissing(topic);
    }
    String id = own.courierId(mirror);
    this.topic = topic;
    this.peg = own.plans();
    this.producer = clients.producer(id);
    try (var consumer = clients.consumer(Map.of("group.id", id))) {
      producer.initTransactions();
      OffsetAndMetadata last = consumer.committed(Set.of(peg)).get(peg);
      this.delivered = last == null ? 0 : last.offset();
      this.group = consumer.groupMetadata();
    } catch (RuntimeException e) {
      producer.close(Duration.ZERO);
      throw e;
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // A failed send fails the commit.
  public void deliver(List<Parcel> parcels) {
    producer.beginTransaction();
    for (Parcel parcel : parcels) {
      if (parcel.id() > delivered) {
        FlatMessages messages = new FlatMessages(parcel.layout(), parcel.id());
        for (Delta delta : parcel.deltas()) {
          messages
              .of(delta)
              .ifPresent(
                  message ->
                      producer.send(new ProducerRecord<>(topic, messages.key(delta), message)));
        }
        delivered = parcel.id();
      }
    }
    producer.sendOffsetsToTransaction(Map.of(peg, new OffsetAndMetadata(delivered)), group);
    producer.commitTransaction();
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
