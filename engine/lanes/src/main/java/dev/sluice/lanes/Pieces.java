package dev.sluice.lanes;

import com.google.common.math.IntMath;
import java.io.ByteArrayOutputStream;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a value that is too large for one message into several, and joins them again. They follow
 * each other in one partition and one transaction. A header says which of how many each is.
 */
public final class Pieces {
  /** Half of a broker's default limit. */
  private static final int BYTES = 512 << 10;

  private static final String HEADER = "sluice-piece";

  /** A message's place among those of one value, from 0. */
  private record Place(int index, int count, int bytes) {}

  private final Map<Integer, ByteArrayOutputStream> begun = new HashMap<>();

  /** In a compacted topic the last piece takes the key, and each earlier piece takes key/index. */
  static List<ProducerRecord<String, byte[]>> cut(
      TopicPartition to, @Nullable String key, byte[] value) {
    if (value.length <= BYTES) {
      return List.of(new ProducerRecord<>(to.topic(), to.partition(), key, value));
    }
    int count = IntMath.divide(value.length, BYTES, RoundingMode.CEILING);
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                piece(
                    to,
                    key == null || i == count - 1 ? key : key + "/" + i,
                    Arrays.copyOfRange(value, i * BYTES, Math.min(value.length, (i + 1) * BYTES)),
                    new Place(i, count, value.length)))
        .toList();
  }

  /** A message that belongs to no value, and that every reader passes over. */
  static ProducerRecord<String, byte[]> filler(TopicPartition to) {
    return piece(to, null, new byte[0], new Place(0, 0, 0));
  }

  /** How many messages before this one belong to its value. */
  public static int before(ConsumerRecord<?, byte[]> message) {
    return placeOf(message).index;
  }

  /** Whether the message is a whole value, or its last piece. */
  public static boolean ends(ConsumerRecord<?, byte[]> message) {
    Place place = placeOf(message);
    return place.index == place.count - 1;
  }

  /** The size of the whole value. */
  public static int bytes(ConsumerRecord<?, byte[]> message) {
    return placeOf(message).bytes;
  }

  /**
   * Takes the next message. If it completes a value whose pieces were all seen, returns the value.
   */
  public Optional<byte[]> join(ConsumerRecord<?, byte[]> message) {
    Place place = placeOf(message);
    if (place.count <= 1) {
      return Optional.ofNullable(message.value()).filter(any -> place.count == 1);
    }
    if (place.index == 0) {
      begun.put(message.partition(), new ByteArrayOutputStream(place.bytes));
    }
    ByteArrayOutputStream value = begun.get(message.partition());
    if (value == null || value.size() != place.index * BYTES) {
      return Optional.empty();
    }
    value.writeBytes(message.value());
    if (!ends(message)) {
      return Optional.empty();
    }
    begun.remove(message.partition());
    return Optional.of(value.toByteArray());
  }

  private static ProducerRecord<String, byte[]> piece(
      TopicPartition to, @Nullable String key, byte[] bytes, Place place) {
    ProducerRecord<String, byte[]> message =
        new ProducerRecord<>(to.topic(), to.partition(), key, bytes);
    message
        .headers()
        .add(
            HEADER,
            ByteBuffer.allocate(12)
                .putInt(place.index)
                .putInt(place.count)
                .putInt(place.bytes)
                .array());
    return message;
  }

  private static Place placeOf(ConsumerRecord<?, byte[]> message) {
    Header header = message.headers().lastHeader(HEADER);
    if (header == null) {
      return new Place(0, 1, message.value() == null ? 0 : message.value().length);
    }
    ByteBuffer fields = ByteBuffer.wrap(header.value());
    return new Place(fields.getInt(), fields.getInt(), fields.getInt());
  }
}
