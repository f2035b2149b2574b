package dev.sluice.scenarios.kit;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.otter.canal.client.CanalConnector;
import com.alibaba.otter.canal.client.CanalConnectors;
import com.alibaba.otter.canal.connector.core.producer.MQDestination;
import com.alibaba.otter.canal.connector.core.util.Callback;
import com.alibaba.otter.canal.connector.kafka.producer.CanalKafkaProducer;
import com.alibaba.otter.canal.protocol.Message;
import com.google.common.util.concurrent.Uninterruptibles;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;

/**
 * Canal's own parser and its own Kafka producer, on the database {@code raw}. Rows are hashed by
 * key over the partitions of one topic for each format.
 */
public final class KafkaModeCanal implements AutoCloseable {
  public static final int PARTITIONS = 3;

  /** A value of {@code canal.mq.flatMessage}. */
  public enum Format {
    FLAT,
    PROTOBUF;

    public String topic() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final Map<Format, CanalKafkaProducer> producers = new EnumMap<>(Format.class);
  private final Canal canal;
  private final Thread thread = new Thread(this::run);
  private volatile List<Format> formats = List.of(Format.values());
  private volatile boolean resending;
  private volatile boolean losing;
  private volatile boolean closing;
  private volatile RuntimeException failure;

  public KafkaModeCanal(Server source, Kafka kafka) throws Exception {
    try (Admin admin = kafka.clients().admin()) {
      admin
          .createTopics(
              Stream.of(Format.values())
                  .map(format -> new NewTopic(format.topic(), PARTITIONS, (short) 1))
                  .toList())
          .all()
          .get();
    }
    for (Format format : Format.values()) {
      Properties settings = new Properties();
      settings.put("kafka.bootstrap.servers", kafka.clients().access().bootstrapServers().value());
      settings.put("canal.mq.flatMessage", "" + (format == Format.FLAT));
      CanalKafkaProducer producer = new CanalKafkaProducer();
      producer.init(settings);
      producers.put(format, producer);
    }
    canal = Canal.stock(source);
    thread.start();
  }

  /** Batches take these formats in turn. */
  public void use(Format... next) {
    formats = List.of(next);
  }

  /** Whether each batch is followed by the one before it, again. */
  public void resend(boolean on) {
    resending = on;
  }

  /** Whether batches are dropped, so that the topics look like those of a Canal that is down. */
  public void lose(boolean on) {
    losing = on;
  }

  @Override
  public void close() {
    closing = true;
    Uninterruptibles.joinUninterruptibly(thread);
    producers.values().forEach(CanalKafkaProducer::stop);
    canal.close();
    assertThat(failure).isNull();
  }

  private void run() {
    CanalConnector client =
        CanalConnectors.newSingleConnector(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), canal.port()),
            "example",
            "canal",
            Server.PASSWORD);
    try {
      client.connect();
      client.subscribe("raw\\..*");
      Message previous = null;
      while (!closing) {
        Message batch = client.getWithoutAck(1000, 50L, TimeUnit.MILLISECONDS);
        if (batch.getId() >= 0) {
          send(batch);
          if (previous != null && resending) {
            send(previous);
          }
          previous = resending ? batch : null;
          client.ack(batch.getId());
        }
      }
      client.disconnect();
    } catch (RuntimeException e) {
      failure = e;
    }
  }

  private void send(Message batch) {
    if (losing) {
      return;
    }
    List<Format> inUse = formats;
    Format format = inUse.get((int) (batch.getId() % inUse.size()));
    MQDestination destination = new MQDestination();
    destination.setTopic(format.topic());
    destination.setPartitionsNum(PARTITIONS);
    destination.setPartitionHash(".*\\..*:$pk$");
    producers
        .get(format)
        .send(
            destination,
            batch,
            new Callback() {
              @Override
              public void commit() {}

              @Override
              public void rollback() {
                throw new IllegalStateException("Canal's producer could not send a batch.");
              }
            });
  }
}
