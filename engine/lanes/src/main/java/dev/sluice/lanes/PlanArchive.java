package dev.sluice.lanes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.format.StoredJson;
import dev.sluice.core.plan.Plan;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Finds plans by id in Kafka. A plan never changes, so each is read once. Thread-safe. */
public final class PlanArchive {
  private final KafkaClients clients;
  private final Topics topics;
  private final Map<String, byte[]> stored = new HashMap<>();
  private final Map<String, Plan> parsed = new ConcurrentHashMap<>();

  public PlanArchive(KafkaClients clients, Topics topics) {
    this.clients = clients;
    this.topics = topics;
  }

  /** A plan is committed no later than its first record, so empty means that it was lost. */
  public Optional<Plan> find(String id) throws InterruptedException {
    Plan plan = parsed.get(id);
    return plan != null ? Optional.of(plan) : load(id);
  }

  private synchronized Optional<Plan> load(String id) throws InterruptedException {
    if (!stored.containsKey(id)) {
      try (LogReader reader = new LogReader(clients)) {
        stored.putAll(reader.latest(topics.plans()));
      }
    }
    return Optional.ofNullable(stored.get(id))
        .map(
            json ->
                parsed.computeIfAbsent(
                    id, unused -> StoredJson.read(new String(json, UTF_8), Plan.class)));
  }
}
