package dev.sluice.lanes;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AbortTransactionSpec;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends transactions that Kafka has forgotten. Kafka 4.4 takes a partition without a leader, as
 * during a broker's restart, for a deleted one, and finishes a transaction without marking it
 * there. Committed reads of that partition then stop for good.
 */
public final class HangingTransactions {
  private static final Logger LOG = LoggerFactory.getLogger(HangingTransactions.class);

  private record Open(TopicPartition partition, long startOffset) {}

  private HangingTransactions() {}

  /**
   * Call it after {@link LanePublisher#fence}. If the aborted transaction was committed in other
   * partitions, the lanes no longer match the bridge's state, and the bridge starts a new epoch.
   */
  public static void abort(Admin admin, Topics topics, int lanes) throws InterruptedException {
    Map<Open, ProducerState> hanging = open(admin, topics, lanes);
    if (hanging.isEmpty() || !isIdle(admin, topics.transactionalId())) {
      return;
    }
    // Look again: what seemed to hang may be a newer bridge's transaction that has since ended.
    hanging.keySet().retainAll(open(admin, topics, lanes).keySet());
    for (Map.Entry<Open, ProducerState> entry : hanging.entrySet()) {
      TopicPartition partition = entry.getKey().partition;
      ProducerState producer = entry.getValue();
      LOG.warn("Aborting a transaction that Kafka left open in {}.", partition);
      KafkaClients.await(
          admin
              .abortTransaction(
                  new AbortTransactionSpec(
                      partition,
                      producer.producerId(),
                      (short) producer.producerEpoch(),
                      Math.max(0, producer.coordinatorEpoch().orElse(0))))
              .all());
    }
  }

  private static boolean isIdle(Admin admin, String id) throws InterruptedException {
    return KafkaClients.await(admin.describeTransactions(List.of(id)).description(id)).state()
        == TransactionState.EMPTY;
  }

  private static Map<Open, ProducerState> open(Admin admin, Topics topics, int lanes)
      throws InterruptedException {
    List<TopicPartition> partitions =
        Stream.concat(
                Stream.of(topics.state(), topics.plans()),
                IntStream.range(0, lanes).mapToObj(topics::lane))
            .toList();
    Map<Open, ProducerState> open = new HashMap<>();
    KafkaClients.await(admin.describeProducers(partitions).all())
        .forEach(
            (partition, state) -> {
              for (ProducerState producer : state.activeProducers()) {
                producer
                    .currentTransactionStartOffset()
                    .ifPresent(start -> open.put(new Open(partition, start), producer));
              }
            });
    return open;
  }
}
