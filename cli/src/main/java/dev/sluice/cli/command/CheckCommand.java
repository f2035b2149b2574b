package dev.sluice.cli.command;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.sluice.cli.running.Preflight;
import dev.sluice.cli.shell.ExitStatus;
import dev.sluice.core.pipeline.KafkaAccess;
import dev.sluice.core.pipeline.MaskKey;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.Dialect;
import dev.sluice.file.PipelineFile;
import dev.sluice.lanes.KafkaClients;
import dev.sluice.lanes.TopicSetup;
import dev.sluice.planning.Proposal;
import dev.sluice.planning.admission.Notices;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code sluice check}. */
@Command(
    name = "check",
    description =
        "Reports every problem in the file, the rules, the grants and the servers' settings. Writes nothing.",
    footer = "%nExample: sluice check examples/users.yml")
public final class CheckCommand extends ReportCommand {
  /** What {@code --json} prints. */
  public record Result(List<Problem> problems, List<String> notes) {}

  @Mixin private final Brevity brevity = new Brevity();

  private final List<String> statements = new ArrayList<>();
  private String summary = "";

  @Override
  public Integer call() throws InterruptedException {
    PipelineFile.Reading reading = PipelineFile.read(file());
    List<Problem> problems = new ArrayList<>(reading.problems());
    List<String> notes = new ArrayList<>();
    Pipeline pipeline = reading.pipeline();
    if (pipeline != null) {
      checkServers(pipeline, problems, notes);
      checkKafka(pipeline, problems);
    }
    problems.sort(Comparator.comparingInt(Problem::line));
    List<String> planned =
        statements.stream().distinct().map(statement -> "A start will run: " + statement).toList();
    forScripts(new Result(problems, Stream.concat(notes.stream(), planned.stream()).toList()));
    forPeople(
        (problems.isEmpty()
                ? "No problems: the pipeline can run."
                : problems.size() + " problem(s).")
            + summary);
    problems.forEach(problem -> forPeople(problem.in(file().toString())));
    brevity.some(notes, "note", note -> forPeople("Note: " + note), this::forPeople);
    if (brevity.fits(planned)) {
      planned.forEach(note -> forPeople("Note: " + note));
    } else {
      forPeople(
          "Note: A start will run "
              + Printing.count(planned.size())
              + " statements on the target, which --all lists.");
    }
    return problems.isEmpty() ? ExitStatus.FINE : ExitStatus.REFUSED;
  }

  private void checkServers(Pipeline pipeline, List<Problem> problems, List<String> notes) {
    try {
      Preflight preflight = Preflight.of(pipeline);
      problems.addAll(preflight.refusals());
      problems.addAll(preflight.inspection().stops());
      notes.addAll(preflight.feed().notes());
      notes.addAll(preflight.pipeline().notes());
      notes.addAll(preflight.inspection().notes());
      MaskKey key = pipeline.maskKey();
      if (key != null && key.setting().value().length() < 16) {
        notes.add(
            "The mask-key is short enough to be guessed. Make one with: openssl rand -hex 16");
      }
      summary = summary(preflight);
      Map<String, TableEntry> entries =
          preflight.pipeline().tables().stream()
              .collect(toMap(TableEntry::name, entry -> entry, (first, twin) -> first));
      preflight
          .inspection()
          .proposals()
          .forEach(
              proposal ->
                  notes.addAll(
                      Notices.of(
                          requireNonNull(entries.get(proposal.plan().name())),
                          proposal.admission(),
                          Dialect.of(proposal.plan()))));
      preflight.inspection().proposals().stream()
          .flatMap(proposal -> proposal.statements().stream())
          .forEach(statements::add);
    } catch (Refusal e) {
      problems.addAll(e.problems());
    }
  }

  private static String summary(Preflight preflight) {
    List<Proposal> proposals = preflight.inspection().proposals();
    int tables = preflight.pipeline().tables().size();
    return tables < 2
        ? ""
        : " %s of %s tables can be followed: %s to create, %s to alter, %s with hidden columns."
            .formatted(
                Printing.count(proposals.size()),
                Printing.count(tables),
                Printing.count(
                    proposals.stream()
                        .filter(
                            proposal ->
                                proposal.present() == null && !proposal.statements().isEmpty())
                        .count()),
                Printing.count(
                    proposals.stream()
                        .filter(
                            proposal ->
                                proposal.present() != null && !proposal.statements().isEmpty())
                        .count()),
                Printing.count(
                    proposals.stream()
                        .filter(proposal -> !proposal.plan().copiesEveryColumn())
                        .count()));
  }

  private static void checkKafka(Pipeline pipeline, List<Problem> problems)
      throws InterruptedException {
    KafkaAccess kafka = pipeline.kafka();
    if (kafka == null) {
      return;
    }
    try (Admin admin = new KafkaClients(kafka).admin()) {
      new TopicSetup(admin).requireRecentBrokers();
      Set<String> topics = KafkaClients.await(admin.listTopics().names());
      for (TableEntry entry : pipeline.tables()) {
        if (entry.origin() instanceof Origin.Topic topic && !topics.contains(topic.name())) {
          problems.add(
              new Problem(
                  entry.lineOf("from"),
                  "Kafka has no topic " + topic.name() + ".",
                  "Create it, or mend the name."));
        }
      }
    } catch (KafkaException | Refusal e) {
      problems.add(
          new Problem(
              kafka.line(),
              "Kafka failed: " + KafkaClients.describe(e),
              "Check that the brokers are up, and the settings under kafka."));
    }
  }
}
