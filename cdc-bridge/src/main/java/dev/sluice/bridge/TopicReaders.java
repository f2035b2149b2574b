package dev.sluice.bridge;

import dev.sluice.bridge.jsontopic.JsonTopicReader;
import dev.sluice.bridge.sequence.TableTrack;
import dev.sluice.bridge.work.Workshop;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.report.TableReport;
import dev.sluice.lanes.KafkaClients;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps one reader going for each JSON topic of a session. Thread-safe. */
final class TopicReaders {
  private final Workshop shop;
  private final KafkaClients clients;
  private final Crew crew;
  private final Map<TableTrack, JsonTopicReader> readers = new ConcurrentHashMap<>();

  TopicReaders(Workshop shop, KafkaClients clients, Crew crew) {
    this.shop = shop;
    this.clients = clients;
    this.crew = crew;
  }

  /** Starts those that are missing, and returns once they can miss no later message. */
  void start() throws InterruptedException {
    readers.keySet().removeIf(TableTrack::isRetired);
    for (TableTrack table : shop.sequencer().entries()) {
      if (table.entry().origin() instanceof Origin.Topic topic && !readers.containsKey(table)) {
        JsonTopicReader reader =
            new JsonTopicReader(shop.pipeline(), shop.sequencer(), table, topic, clients);
        crew.start("topic", reader);
        reader.awaitStart();
        readers.put(table, reader);
      }
    }
  }

  /** Of every entry, with what the readers know of theirs. */
  List<TableReport> reports() {
    return shop.sequencer().entries().stream()
        .map(
            table ->
                Optional.ofNullable(readers.get(table))
                    .map(JsonTopicReader::report)
                    .orElseGet(table::report))
        .toList();
  }
}
