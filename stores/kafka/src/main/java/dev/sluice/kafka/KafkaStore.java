package dev.sluice.kafka;

import dev.sluice.core.pipeline.Sink;
import dev.sluice.lanes.KafkaClients;
import dev.sluice.lanes.Topics;
import dev.sluice.store.ChangeStoreType;
import dev.sluice.store.Delivery;
import dev.sluice.store.SinkSettings;
import dev.sluice.store.SinkWriter;
import dev.sluice.store.TopicNames;
import dev.sluice.store.Written;

/** {@code to: kafka:TOPIC}, on the pipeline's own Kafka. */
public final class KafkaStore implements ChangeStoreType {
  @Override
  public String scheme() {
    return "kafka";
  }

  @Override
  public String form() {
    return "kafka:TOPIC";
  }

  @Override
  public SinkSettings settings(Written.Keys file) {
    return (entry, to, name, source) ->
        TopicNames.check(file, to, name).map(topic -> new Sink(scheme(), topic));
  }

  @Override
  public SinkWriter open(Sink sink, Delivery delivery) throws InterruptedException {
    return new KafkaSink(
        new KafkaClients(delivery.kafka()),
        new Topics(delivery.pipeline()),
        delivery.mirror().table(),
        sink.name());
  }
}
