package dev.sluice.planning.ownership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.problem.Problem;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.StoreSchema;
import dev.sluice.file.PipelineFile;
import dev.sluice.planning.Planner;
import dev.sluice.sandbox.PrivateDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pipelines that share a target server. Planning asks nothing of the sinks themselves. */
class OwnershipTest {
  @TempDir private static Path folder;
  private static PrivateDatabase database;
  private static Store store;

  @BeforeAll
  static void start() throws IOException {
    database = PrivateDatabase.start(Files.createTempDirectory(Path.of("target"), "database"));
    database.execute(
        "CREATE DATABASE raw; CREATE TABLE raw.a (id INT PRIMARY KEY); CREATE TABLE raw.b LIKE raw.a");
    store = Store.open(Account.of(database.url(), "root", database.rootPassword()));
    StoreSchema.create(store.session());
  }

  @AfterAll
  static void stop() {
    store.close();
    database.close();
  }

  @Test
  void aTableIsItsPipelinesUntilItIsDropped() throws IOException {
    prepare("one", "from: raw.a, to: clean.a");
    assertThat(objection("two", "from: raw.b, to: clean.a"))
        .hasValue("clean.a belongs to the pipeline one.");

    database.execute("DROP TABLE clean.a");
    assertThat(objection("two", "from: raw.b, to: clean.a")).isEmpty();
  }

  @Test
  void theLogIsSharedButAnEntrysNameIsNot() throws IOException {
    String entry = "from: raw.a, to: log";
    prepare("one", entry);

    assertThat(objection("one", entry)).isEmpty();
    assertThat(objection("two", "from: raw.b, to: log")).isEmpty();
    assertThat(objection("two", entry)).hasValue("log from raw.a belongs to the pipeline one.");
    assertThatThrownBy(() -> prepare("two", entry)).hasMessageContaining("the pipeline one");

    prepare("two", entry + ", adopt: true");
    assertThat(objection("two", entry)).isEmpty();
    assertThat(objection("one", entry)).hasValue("log from raw.a belongs to the pipeline two.");
  }

  @Test
  void anHBaseFamilyIsItsPipelinesEvenWhileItIsEmpty() throws IOException {
    prepare("one", "from: raw.a, to: \"hbase:t\"");
    String rival = "from: raw.b, to: \"hbase:t\"";

    assertThat(objection("two", rival)).hasValue("hbase:t from raw.a belongs to the pipeline one.");
    assertThat(objection("two", rival + ", family: other")).isEmpty();
    assertThat(objection("one", rival)).isEmpty();

    prepare("two", rival + ", adopt: true");
    assertThat(objection("two", rival)).isEmpty();
  }

  private static void prepare(String name, String entry) throws IOException {
    Pipeline pipeline = pipeline(name, entry);
    new Planner(pipeline, store.session(), store).prepare(pipeline.tables().get(0));
  }

  private static Optional<String> objection(String name, String entry) throws IOException {
    return new Ownership(name, store)
        .check(pipeline(name, entry).tables().get(0))
        .map(Problem::cause);
  }

  private static Pipeline pipeline(String name, String entry) throws IOException {
    String yaml =
        """
        name: %s
        source: &server {url: "%s", user: root, password: "%s"}
        target: *server
        hbase: {site: hbase-site.xml}
        tables: [{%s}]
        """
            .formatted(name, database.url(), database.rootPassword(), entry);
    return PipelineFile.read(Files.writeString(folder.resolve("pipeline.yml"), yaml)).orRefuse();
  }
}
