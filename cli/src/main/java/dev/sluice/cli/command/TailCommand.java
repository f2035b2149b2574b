package dev.sluice.cli.command;

import dev.sluice.cli.ExitStatus;
import dev.sluice.cli.embedded.EmbeddedBroker;
import dev.sluice.core.lane.Change;
import dev.sluice.core.lane.LaneRecord;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.Refusal;
import dev.sluice.core.plan.Plan;
import dev.sluice.lanes.KafkaClients;
import dev.sluice.lanes.PlanArchive;
import dev.sluice.lanes.Topics;
import dev.sluice.proof.ShownRows;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code sluice tail}. */
@Command(
    name = "tail",
    description = "Prints the changes in Kafka, before cleaning, until it is stopped.",
    footer = "%nExample: sluice tail examples/users.yml --from-beginning")
public final class TailCommand extends FileCommand {
  @Option(
      names = "--from-beginning",
      description = "Start with the oldest change that Kafka holds, not from now.")
  private boolean fromBeginning;

  @Option(names = "--no-follow", description = "Stop at the present end.")
  private boolean noFollow;

  @Option(names = "--json", description = "Print one JSON object a line.")
  private boolean json;

  /** What {@code --json} prints. The values are spelt as in SQL. */
  public record Entry(
      String time, int lane, String table, String change, Map<String, String> values) {}

  @Override
  public Integer call() throws InterruptedException {
    Pipeline pipeline = pipeline();
    KafkaClients clients =
        new KafkaClients(
            Optional.ofNullable(pipeline.kafka())
                .or(() -> EmbeddedBroker.runningIn(pipeline.dataDir()))
                .orElseThrow(
                    () ->
                        new Refusal(
                            "The embedded broker of " + pipeline.dataDir() + " is not running.",
                            "Start the pipeline with sluice run.")));
    Topics topics = new Topics(pipeline.name());
    PlanArchive plans = new PlanArchive(clients, topics);
    try (Consumer<String, byte[]> consumer = clients.consumer()) {
      List<TopicPartition> lanes =
          consumer.partitionsFor(topics.lanes()).stream()
              .map(lane -> topics.lane(lane.partition()))
              .toList();
      if (lanes.isEmpty()) {
        throw new Refusal(
            "Kafka has no topic " + topics.lanes() + " yet.", "Start the pipeline first.");
      }
      consumer.assign(lanes);
      Map<TopicPartition, Long> ends = consumer.endOffsets(lanes);
      if (!fromBeginning) {
        ends.forEach(consumer::seek);
        System.err.println("Waiting for changes.");
      }
      while (!System.out.checkError()
          && !(noFollow
              && ends.entrySet().stream()
                  .allMatch(end -> consumer.position(end.getKey()) >= end.getValue()))) {
        for (ConsumerRecord<String, byte[]> message : consumer.poll(Duration.ofMillis(200))) {
          print(message, plans);
        }
      }
    }
    return ExitStatus.FINE;
  }

  private void print(ConsumerRecord<String, byte[]> message, PlanArchive plans)
      throws InterruptedException {
    LaneRecord record = LaneRecord.parse(message.value()).orElse(null);
    Plan plan = record == null ? null : plans.find(record.planId()).orElse(null);
    if (record == null || plan == null) {
      System.err.println(
          "Lane "
              + message.partition()
              + " has an unreadable message at offset "
              + message.offset()
              + ".");
      return;
    }
    for (Change change : record.changes(plan)) {
      Entry entry =
          new Entry(
              Instant.ofEpochMilli(message.timestamp()).toString(),
              message.partition(),
              plan.source().name().toString(),
              change.kind().name().toLowerCase(Locale.ROOT),
              ShownRows.source(plan, change.values()));
      if (json) {
        Printing.json(entry);
      } else {
        System.out.println(
            entry.time
                + " "
                + entry.table
                + " "
                + entry.change
                + " "
                + ShownRows.line(entry.values));
      }
    }
  }
}
