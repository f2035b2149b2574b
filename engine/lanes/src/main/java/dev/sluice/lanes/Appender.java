package dev.sluice.lanes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.format.StoredJson;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/**
 * Appends records to the lanes without a transaction, at a third of its cost. Each carries a note
 * of where the bridge then stands. Kafka fences only transactions, so this is for a broker that no
 * other process writes to, and one appender serves all of this process's publishers.
 */
public final class Appender implements AutoCloseable {
  private static final String HEADER = "sluice-state";
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Producer<String, byte[]> producer;
  private @Nullable Object owner;

  /** The producer must never give a message up, since the broker might still write it. */
  public Appender(Producer<String, byte[]> producer) {
    this.producer = producer;
  }

  /** The note of a message, if it was appended. */
  public static <T extends Record> Optional<T> noteOf(ConsumerRecord<?, ?> message, Class<T> type) {
    return Optional.ofNullable(message.headers().lastHeader(HEADER))
        .map(header -> StoredJson.read(new String(header.value(), UTF_8), type));
  }

  /** Refuses the previous owner from now on, and waits until all that it sent is in the lanes. */
  void claim(Object publisher) {
    synchronized (this) {
      owner = publisher;
    }
    producer.flush();
  }

  /**
   * Returns once the broker has every message. A crash before that may leave any lane's first few.
   */
  void append(Object publisher, List<ProducerRecord<String, byte[]>> messages, byte[] note) {
    List<Future<RecordMetadata>> sent = new ArrayList<>();
    synchronized (this) {
      if (!publisher.equals(owner)) {
        throw new KafkaException("A newer session publishes now.");
      }
      for (ProducerRecord<String, byte[]> message : messages) {
        message.headers().add(HEADER, note);
        sent.add(producer.send(message));
      }
    }
    try {
      for (Future<RecordMetadata> each : sent) {
        each.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (ExecutionException | TimeoutException e) {
      throw new KafkaException("The broker did not take a record.", e);
    }
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
