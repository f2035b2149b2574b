package dev.sluice.proof.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.format.StoredJson;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.plan.Plan;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.StoreSchema;
import dev.sluice.file.PipelineFile;
import dev.sluice.planning.Planner;
import dev.sluice.planning.cleaning.Cleaner;
import dev.sluice.sandbox.PrivateDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The evaluator is made wrong by a false fact about the server, and the target holds what it gives.
 */
class DisputesTest {
  @TempDir private Path folder;

  @Test
  void aRuleThatTheEvaluatorGetsWrongIsFoundThoughTheTargetAgreesWithIt() throws Exception {
    try (PrivateDatabase database =
        PrivateDatabase.start(Files.createTempDirectory(Path.of("target"), "database"))) {
      database.execute(
          "CREATE DATABASE raw; CREATE TABLE raw.t (id INT PRIMARY KEY, n INT); INSERT INTO raw.t VALUES (1, 3), (2, 4), (3, 0)");
      Pipeline pipeline =
          PipelineFile.read(
                  Files.writeString(
                      folder.resolve("pipeline.yml"),
                      """
          name: p
          source: &server {url: "%s", user: root, password: "%s"}
          target: *server
          tables: [{from: raw.t, to: clean.t, keep: n > 0, set: {third: n / 3}}]
          """
                          .formatted(database.url(), database.rootPassword())))
              .orRefuse();
      try (Servers servers = Servers.connect(pipeline)) {
        StoreSchema.create(servers.store().session());
        Plan right =
            new Planner(pipeline, servers.source(), servers.store())
                .prepare(pipeline.tables().get(0));
        database.execute("INSERT INTO clean.t VALUES (1, 3, 1), (2, 4, 1.3333)");
        assertThat(findings(right, servers)).isEmpty();

        Plan wrong =
            StoredJson.read(
                StoredJson.write(right)
                    .replace(
                        "\"div_precision_increment\":\"4\"", "\"div_precision_increment\":\"1\""),
                Plan.class);
        database.execute("UPDATE clean.t SET third = ROUND(third, 1)");
        assertThat(findings(wrong, servers))
            .singleElement()
            .asString()
            .contains("DISPUTED", "id=2", "set third");
      }
    }
  }

  private static List<Object> findings(Plan plan, Servers servers) throws InterruptedException {
    List<Object> findings = new ArrayList<>();
    Comparison.byChecksums(new Cleaner(plan, null), plan.target(), servers)
        .scan(
            new Comparison.Observer() {
              @Override
              public void found(List<Difference> differences) {
                findings.addAll(differences);
              }

              @Override
              public boolean hearsDisputes() {
                return true;
              }

              @Override
              public void disputed(Finding finding) {
                findings.add(finding);
              }
            },
            Throttle.DEFAULT);
    return findings;
  }
}
