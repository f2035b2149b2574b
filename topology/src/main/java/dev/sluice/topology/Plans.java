package dev.sluice.topology;

import dev.sluice.core.plan.Plan;
import dev.sluice.lanes.KafkaClients;
import dev.sluice.lanes.PlanArchive;
import dev.sluice.lanes.Topics;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The plans that records name, shared by the bolts of one worker. */
final class Plans {
  private static final Logger LOG = LoggerFactory.getLogger(Plans.class);
  private static final Map<Wiring.Settings, PlanArchive> ARCHIVES = new ConcurrentHashMap<>();

  private Plans() {}

  /** Waits out an outage of Kafka. Fails if Kafka has lost the plan. */
  static Plan find(Wiring.Settings settings, String id) throws InterruptedException {
    PlanArchive archive =
        ARCHIVES.computeIfAbsent(
            settings,
            unused ->
                new PlanArchive(
                    new KafkaClients(settings.kafka()), new Topics(settings.pipeline())));
    while (true) {
      try {
        return archive
            .find(id)
            .orElseThrow(() -> new IllegalStateException("Kafka has lost the plan " + id + "."));
      } catch (KafkaException e) {
        LOG.debug("Cannot read the plans yet", e);
        Thread.sleep(1_000);
      }
    }
  }
}
