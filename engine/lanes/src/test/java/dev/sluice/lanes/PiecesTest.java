package dev.sluice.lanes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PiecesTest {
  private static final TopicPartition LANE = new TopicPartition("t", 0);

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 524_288, 524_289, 1_048_576, 3_000_000})
  void aValueOfAnySizeComesBackFromMessagesUnderTheDefaultLimit(int size) {
    byte[] value = new byte[size];
    new Random(size).nextBytes(value);
    List<ConsumerRecord<String, byte[]>> messages = sent("plan", value);

    assertThat(messages).allMatch(message -> message.value().length < 1_000_000);
    assertThat(messages.stream().map(ConsumerRecord::key)).doesNotHaveDuplicates().endsWith("plan");
    assertThat(joined(messages)).containsExactly(value);
  }

  @Test
  void aValueWhoseStartWasMissedIsPassedOverAsIsAFiller() {
    List<ConsumerRecord<String, byte[]>> messages =
        new ArrayList<>(sent(null, new byte[2_000_000]));
    messages.remove(0);
    messages.add(received(Pieces.filler(LANE)));
    messages.addAll(sent(null, new byte[600_000]));

    assertThat(joined(messages)).containsExactly(new byte[600_000]);
  }

  private static List<byte[]> joined(List<ConsumerRecord<String, byte[]>> messages) {
    Pieces pieces = new Pieces();
    return messages.stream().flatMap(message -> pieces.join(message).stream()).toList();
  }

  private static List<ConsumerRecord<String, byte[]>> sent(String key, byte[] value) {
    return Pieces.cut(LANE, key, value).stream().map(PiecesTest::received).toList();
  }

  private static ConsumerRecord<String, byte[]> received(ProducerRecord<String, byte[]> sent) {
    ConsumerRecord<String, byte[]> message =
        new ConsumerRecord<>("t", 0, 0, sent.key(), sent.value());
    sent.headers().forEach(message.headers()::add);
    return message;
  }
}
