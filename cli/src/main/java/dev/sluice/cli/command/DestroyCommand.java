package dev.sluice.cli.command;

import dev.sluice.cli.embedded.DataDir;
import dev.sluice.cli.shell.ExitStatus;
import dev.sluice.core.pipeline.KafkaAccess;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.Catalog;
import dev.sluice.database.store.Remains;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.StoreSchema;
import dev.sluice.lanes.KafkaClients;
import dev.sluice.lanes.TopicSetup;
import dev.sluice.lanes.Topics;
import dev.sluice.planning.ownership.Ownership;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code sluice destroy}. */
@Command(
    name = "destroy",
    description =
        "Removes a stopped pipeline's topics, its data-dir and its rows in the sluice database, after asking. The targets stay.",
    footer = "%nExample: sluice destroy examples/users.yml")
public final class DestroyCommand extends FileCommand {
  @Mixin private final Consent consent = new Consent();

  @Option(
      names = "--drop-targets",
      description = "Also drop the target tables that Sluice created.")
  private boolean dropTargets;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Pipeline pipeline = pipeline();
    try (Store store = Servers.connectTarget(pipeline)) {
      // No bridge can start for as long as this connection holds the lock.
      if (!store.bridges().lock(pipeline.name(), 2)) {
        throw new Refusal(
            "The pipeline " + pipeline.name() + " is running.",
            "Stop it first, and on a cluster kill its topology too.");
      }
      try (DataDir dataDir =
          Files.isDirectory(pipeline.dataDir()) ? DataDir.lock(pipeline.dataDir()) : null) {
        Remains remains = new Remains(store, pipeline.name());
        List<TableName> dropped =
            describe(
                pipeline,
                dataDir != null,
                remains.plans(),
                remains.views(),
                new Catalog(store.session()));
        if (!consent.isGiven("Remove this?")) {
          System.out.println("Nothing was removed.");
          return ExitStatus.UNHEALTHY;
        }
        deleteTopics(pipeline);
        if (dataDir != null) {
          dataDir.empty();
        }
        dropped.forEach(
            table ->
                store
                    .session()
                    .executeWithoutTimeout("DROP TABLE IF EXISTS " + store.session().name(table)));
        remains.remove();
      }
    }
    System.out.println("The pipeline " + pipeline.name() + " is removed.");
    return ExitStatus.FINE;
  }

  /** Says what will go and what will stay, and returns the targets to drop. */
  private List<TableName> describe(
      Pipeline pipeline,
      boolean hasDataDir,
      List<Plan> plans,
      List<TableName> views,
      Catalog catalog) {
    Set<TableName> present = Set.copyOf(catalog.tables());
    List<TableName> targets =
        Stream.concat(
                plans.stream()
                    .filter(plan -> plan.sink() == null)
                    .map(plan -> plan.target().name()),
                views.stream())
            .filter(
                table -> present.contains(table) && !table.database().equals(StoreSchema.DATABASE))
            .distinct()
            .toList();
    List<TableName> dropped =
        targets.stream()
            .filter(table -> dropTargets && Ownership.isCreated(catalog, table))
            .toList();
    List<String> staying =
        Stream.concat(
                targets.stream().filter(table -> !dropped.contains(table)),
                plans.stream().map(Plan::sink).filter(Objects::nonNull))
            .map(Object::toString)
            .distinct()
            .toList();
    System.out.println("This removes, of the pipeline " + pipeline.name() + ":");
    if (pipeline.kafka() != null) {
      System.out.println(
          "  the topics "
              + String.join(", ", new Topics(pipeline.name()).all())
              + ", and its consumer groups");
    }
    if (hasDataDir) {
      System.out.println("  all that is in " + pipeline.dataDir());
    }
    System.out.println(
        "  its checkpoints, rejects, counts, mirrors and private tables in the database sluice");
    dropped.forEach(table -> System.out.println("  the table " + table));
    if (!staying.isEmpty()) {
      System.out.println(
          "These stay: "
              + String.join(", ", staying)
              + (dropTargets ? "" : ". --drop-targets drops the tables that Sluice created."));
    }
    return dropped;
  }

  private static void deleteTopics(Pipeline pipeline) throws InterruptedException {
    KafkaAccess kafka = pipeline.kafka();
    if (kafka == null) {
      return;
    }
    try (Admin admin = new KafkaClients(kafka).admin()) {
      new TopicSetup(admin).delete(new Topics(pipeline.name()));
    } catch (KafkaException e) {
      throw new Refusal(
          "Kafka failed: " + KafkaClients.describe(e),
          "Check that the brokers are up, that the topology is killed, and the right to delete topics and groups. Then run this again.");
    }
  }
}
