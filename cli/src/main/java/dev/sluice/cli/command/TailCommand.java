package dev.sluice.cli.command;

import dev.sluice.cli.embedded.EmbeddedBroker;
import dev.sluice.cli.shell.ExitStatus;
import dev.sluice.core.lane.Change;
import dev.sluice.core.lane.LaneRecord;
import dev.sluice.core.pipeline.KafkaAccess;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Refusal;
import dev.sluice.lanes.KafkaClients;
import dev.sluice.lanes.Pieces;
import dev.sluice.lanes.PlanArchive;
import dev.sluice.lanes.Topics;
import dev.sluice.proof.show.ShownRows;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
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
public final class TailCommand extends ReportCommand {
  @Option(
      names = "--from-beginning",
      description = "Start with the oldest change that Kafka holds, not from now.")
  private boolean fromBeginning;

  @Option(names = "--no-follow", description = "Stop at the present end.")
  private boolean noFollow;

  /** What {@code --json} prints. The values are spelt as in SQL. */
  public record Entry(
      String time, int lane, String table, String change, Map<String, String> values) {}

  @Override
  public Integer call() throws InterruptedException {
    Pipeline pipeline = pipeline();
    KafkaClients clients = new KafkaClients(kafka(pipeline));
    Topics topics = new Topics(pipeline.name());
    Pieces pieces = new Pieces();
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
      while (!System.out.checkError() && !(noFollow && hasReached(ends, consumer))) {
        for (ConsumerRecord<String, byte[]> message : consumer.poll(Duration.ofMillis(200))) {
          Optional<byte[]> value = pieces.join(message);
          if (value.isPresent()) {
            print(message, value.get(), plans, pipeline);
          }
        }
      }
    }
    return ExitStatus.FINE;
  }

  private static KafkaAccess kafka(Pipeline pipeline) {
    return Optional.ofNullable(pipeline.kafka())
        .or(() -> EmbeddedBroker.runningIn(pipeline.dataDir()))
        .orElseThrow(
            () ->
                new Refusal(
                    "The embedded broker of " + pipeline.dataDir() + " is not running.",
                    "Start the pipeline with sluice run."));
  }

  private static boolean hasReached(Map<TopicPartition, Long> ends, Consumer<?, ?> consumer) {
    return ends.entrySet().stream()
        .allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
  }

  private void print(
      ConsumerRecord<String, byte[]> message, byte[] value, PlanArchive plans, Pipeline pipeline)
      throws InterruptedException {
    LaneRecord record = LaneRecord.parse(value).orElse(null);
    Plan plan = record == null ? null : plans.find(record.planId()).orElse(null);
    if (record == null || plan == null) {
      System.err.printf(
          "Lane %s has an unreadable message at offset %s.%n",
          message.partition(), message.offset());
      return;
    }
    String time = Instant.ofEpochMilli(message.timestamp()).toString();
    String table = plan.source().name().toString();
    List<RuleSet> later = rulesOfSource(plan, pipeline);
    for (Change change : record.changes(plan)) {
      String kind =
          (change.kind() == Change.Kind.VOID ? Change.Kind.DELETE : change.kind())
              .name()
              .toLowerCase(Locale.ROOT);
      Map<String, String> values =
          new LinkedHashMap<>(
              change.kind() == Change.Kind.CLEAR_BUCKET
                  ? Map.of()
                  : ShownRows.source(plan, change.values()));
      values
          .keySet()
          .removeIf(
              column ->
                  !plan.rules().conceals(column)
                      && later.stream().anyMatch(rules -> rules.conceals(column)));
      forScripts(new Entry(time, message.partition(), table, kind, values));
      forPeople(String.join(" ", time, table, kind, ShownRows.line(values)));
    }
  }

  /** A record's plan may carry columns that the file hides by now. */
  private static List<RuleSet> rulesOfSource(Plan plan, Pipeline pipeline) {
    return Stream.concat(pipeline.written().stream(), pipeline.undeployed().stream())
        .filter(
            entry ->
                entry.origin() instanceof Origin.Each each
                    ? !each.pattern().among(List.of(plan.source().name())).isEmpty()
                        && !each.excepts(plan.source().name())
                    : Stream.of(entry.to(), entry.droppedTo())
                        .anyMatch(
                            target ->
                                target != null && target.equalsIgnoreCase(plan.target().name())))
        .map(TableEntry::rules)
        .toList();
  }
}
