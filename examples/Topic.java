import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Stands in for Kafka's console tools in the examples. env.sh runs it as `topic`. */
public final class Topic {
  public static void main(String[] arguments) throws Exception {
    String servers = System.getenv("KAFKA_SERVERS");
    if (servers == null || arguments.length != 2 || !arguments[0].matches("read|write")) {
      refuse("Export KAFKA_SERVERS, and give: read TOPIC, or write TOPIC");
    }
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "error");
    Map<String, Object> settings = new HashMap<>(Map.of("bootstrap.servers", servers));
    if (arguments[0].equals("write")) {
      create(settings, arguments[1]);
      write(settings, arguments[1]);
    } else {
      read(settings, arguments[1]);
    }
  }

  private static void create(Map<String, Object> settings, String topic)
      throws ExecutionException, InterruptedException {
    try (Admin admin = Admin.create(settings)) {
      var onePartition = new NewTopic(topic, Optional.of(1), Optional.empty());
      admin.createTopics(List.of(onePartition)).all().get();
    } catch (ExecutionException e) {
      if (!(e.getCause() instanceof TopicExistsException)) {
        throw e;
      }
    }
  }

  /** Sends each line of standard input as one message. */
  private static void write(Map<String, Object> settings, String topic)
      throws IOException, ExecutionException, InterruptedException {
    var lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    var text = new StringSerializer();
    try (var producer = new KafkaProducer<>(settings, text, text)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        producer.send(new ProducerRecord<>(topic, line)).get();
      }
    }
  }

  /** Prints the committed messages that the topic holds now. */
  private static void read(Map<String, Object> settings, String topic) throws IOException {
    settings.put("isolation.level", "read_committed");
    settings.put("allow.auto.create.topics", false);
    var text = new StringDeserializer();
    try (var consumer = new KafkaConsumer<>(settings, text, text)) {
      List<TopicPartition> partitions =
          consumer.partitionsFor(topic).stream()
              .map(found -> new TopicPartition(topic, found.partition()))
              .toList();
      if (partitions.isEmpty()) {
        refuse("There is no topic " + topic + ".");
      }
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      while (partitions.stream().anyMatch(each -> consumer.position(each) < ends.get(each))) {
        for (var message : consumer.poll(Duration.ofMillis(200))) {
          System.out.write((message.value() + "\n").getBytes(UTF_8));
        }
      }
    }
  }

  private static void refuse(String reason) {
    System.err.println(reason);
    System.exit(2);
  }
}
