package dev.sluice.lanes;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.sluice.core.pipeline.KafkaAccess;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Makes Kafka clients. The user's properties override Sluice's defaults, and the settings that
 * correctness depends on override both.
 */
public record KafkaClients(KafkaAccess access) {
  private static final Map<String, Object> DEFAULTS =
      Map.of(
          "default.api.timeout.ms", "20000",
          "request.timeout.ms", "15000",
          "enable.metrics.push", "false",
          "metric.reporters", "");

  /** A commit sends at once whatever lingers. */
  private static final Map<String, Object> PRODUCER_DEFAULTS =
      Map.of(
          "linger.ms",
          "50",
          "batch.size",
          "524288",
          "retry.backoff.ms",
          "2",
          "compression.type",
          "lz4",
          "delivery.timeout.ms",
          "30000",
          "max.block.ms",
          "30000");

  public Admin admin() {
    return Admin.create(properties(Map.of(), Map.of()));
  }

  public Producer<String, byte[]> producer(String transactionalId) {
    return producer(Map.of("transactional.id", transactionalId));
  }

  /** Its messages are too small to gain from compression. */
  public Appender appender() {
    return new Appender(
        producer(
            Map.of(
                "delivery.timeout.ms",
                Integer.MAX_VALUE,
                "linger.ms",
                "0",
                "batch.size",
                "16384",
                "compression.type",
                "none")));
  }

  private Producer<String, byte[]> producer(Map<String, Object> own) {
    Map<String, Object> properties =
        properties(
            PRODUCER_DEFAULTS,
            Map.of(
                "enable.idempotence",
                "true",
                "acks",
                "all",
                "max.request.size",
                TopicSetup.SINK_MESSAGE_BYTES,
                "key.serializer",
                StringSerializer.class.getName(),
                "value.serializer",
                ByteArraySerializer.class.getName()));
    properties.putAll(own);
    return new KafkaProducer<>(properties);
  }

  /** A consumer that belongs to no group. */
  public Consumer<String, byte[]> consumer() {
    return consumer(Map.of());
  }

  /** A consumer that commits nothing by itself, with these properties above all others. */
  public Consumer<String, byte[]> consumer(Map<String, String> own) {
    Map<String, Object> properties = consumerProperties();
    properties.putAll(own);
    properties.put("enable.auto.commit", "false");
    return new KafkaConsumer<>(properties);
  }

  /** Without {@code group.id} and {@code enable.auto.commit}, which are the caller's to set. */
  public Map<String, Object> consumerProperties() {
    Map<String, Object> properties =
        properties(
            Map.of("max.poll.records", "16", "retry.backoff.ms", "10"),
            Map.of(
                "isolation.level", "read_committed",
                "auto.offset.reset", "earliest",
                "allow.auto.create.topics", "false",
                "key.deserializer", StringDeserializer.class.getName(),
                "value.deserializer", ByteArrayDeserializer.class.getName()));
    properties.keySet().removeAll(Set.of("group.id", "enable.auto.commit"));
    return properties;
  }

  /** The result of an admin call, or its cause. */
  public static <T extends @Nullable Object> T await(Future<T> call) throws InterruptedException {
    try {
      return call.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e);
    }
  }

  public static TopicDescription describeTopic(Admin admin, String name)
      throws InterruptedException {
    return requireNonNull(await(admin.describeTopics(List.of(name)).allTopicNames()).get(name));
  }

  /** Describes a failure's cause safely. Kafka's errors about a JAAS entry quote its password. */
  public static String describe(RuntimeException failure) {
    Throwable root = Throwables.getRootCause(failure);
    boolean aboutJaas =
        Arrays.stream(root.getStackTrace())
            .anyMatch(frame -> frame.getClassName().contains(".Jaas"));
    if (root instanceof UnsupportedVersionException) {
      return "The brokers are older than Kafka 3.0, which Sluice needs. Upgrade them.";
    }
    return aboutJaas
        ? "The property sasl.jaas.config is missing or malformed."
        : Objects.requireNonNullElse(root.getMessage(), root.toString());
  }

  private Map<String, Object> properties(
      Map<String, Object> preferred, Map<String, Object> required) {
    Map<String, Object> properties = new HashMap<>(DEFAULTS);
    properties.putAll(preferred);
    access.properties().forEach((name, setting) -> properties.put(name, setting.value()));
    properties.put("bootstrap.servers", access.bootstrapServers().value());
    properties.putAll(required);
    return properties;
  }
}
