package dev.sluice.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import dev.sluice.core.lane.Change;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.Retention;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.ScanLimits;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.value.Key;
import dev.sluice.database.store.Checkpoints;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.StoreSchema;
import dev.sluice.database.write.ServerLaneTarget;
import dev.sluice.planning.Planner;
import dev.sluice.planning.cleaning.Cleaner;
import dev.sluice.sandbox.PrivateDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

/** The oracle is a second table, to which the database applies the same changes one by one. */
class LaneWriterPropertyTest {
  private static PrivateDatabase database;
  private static Account account;
  private static Store store;
  private static Plan plan;
  private static long stream;

  @BeforeContainer
  static void start() throws IOException {
    database =
        PrivateDatabase.start(
            Files.createTempDirectory(Path.of("target"), "database"),
            "--innodb-flush-log-at-trx-commit=2",
            "--sync-binlog=0");
    database.execute("CREATE DATABASE d; CREATE TABLE d.oracle (id INT PRIMARY KEY, age INT)");
    account = Account.of(database.url(), "root", database.rootPassword());
    RuleSet rules =
        new RuleSet(List.of(new RuleSet.Rule("old_enough", "age >= 10")), List.of(), List.of());
    TableEntry entry =
        TableEntry.of(new TableName("d", "oracle"), new TableName("d", "clean"), rules);
    store = Store.open(account);
    StoreSchema.create(store.session());
    plan =
        new Planner(
                new Pipeline(
                    Path.of(""),
                    "p",
                    Path.of(""),
                    account,
                    account,
                    null,
                    null,
                    1,
                    1,
                    Retention.DEFAULT,
                    List.of(),
                    ScanLimits.DEFAULT,
                    null,
                    null,
                    null,
                    List.of(entry),
                    List.of(),
                    List.of(entry),
                    List.of(),
                    List.of()),
                store.session(),
                store)
            .prepare(entry);
  }

  @AfterContainer
  static void stop() {
    store.close();
    database.close();
  }

  @Property(seed = "2", tries = 80, shrinking = ShrinkingMode.OFF)
  void anyReorderingOrRepetitionOfALanesRecordsGivesTheSameTable(@ForAll long seed) {
    Random dice = new Random(seed);
    store.checkpoints().begin("p", 0, ++stream);
    List<Cleaning.Done> records = history(dice);
    List<Cleaning.Done> deliveries = new ArrayList<>(records);
    dice.ints(dice.nextInt(2 * records.size()), 0, records.size())
        .forEach(again -> deliveries.add(records.get(again)));
    deliveries.add(
        new Cleaning.Done(
            new Mark(stream - 1, 99),
            "plan",
            List.of(new Outcome.Kept(new Key(new Object[] {1L}), new Object[] {1L, 99L})),
            null,
            null,
            null));
    Collections.shuffle(deliveries, dice);
    AtomicInteger unsettled = new AtomicInteger();

    // Two writers stand for two copies of the topology, each of which is given every record.
    try (LaneWriter first = writer();
        LaneWriter second = writer()) {
      for (LaneWriter writer : dice.nextBoolean() ? List.of(first) : List.of(first, second)) {
        for (Cleaning.Done record : deliveries) {
          unsettled.incrementAndGet();
          writer.offer(record, applied -> unsettled.decrementAndGet());
          if (dice.nextInt(4) == 0) {
            // A round trip, so that the writer sees the deliveries in batches of many sizes.
            store.checkpoints().all("p");
          }
        }
        Collections.shuffle(deliveries, dice);
      }
      await()
          .pollInterval(Duration.ofMillis(2))
          .atMost(Duration.ofMinutes(1))
          .until(() -> unsettled.get() == 0);
    }

    assertThat(store.session().query("SELECT * FROM d.clean ORDER BY id"))
        .isEqualTo(store.session().query("SELECT * FROM d.oracle WHERE age >= 10 ORDER BY id"));
    assertThat(store.checkpoints().all("p").get(0).mark())
        .isEqualTo(Iterables.getLast(records).mark());
  }

  @Example
  void aRecordThatCannotBeCleanedIsReportedAndReplayedUnlessItIsVoid() throws Exception {
    store.checkpoints().begin("p", 0, ++stream);
    CompletableFuture<Boolean> voided = new CompletableFuture<>();
    CompletableFuture<Boolean> needed = new CompletableFuture<>();
    CompletableFuture<Boolean> replayed = new CompletableFuture<>();
    Mark first = new Mark(stream, 1);

    try (LaneWriter writer = writer()) {
      writer.offer(new Cleaning.Failed(new Mark(stream - 1, 99), "No plan."), voided::complete);
      writer.offer(new Cleaning.Failed(first, "No jar."), needed::complete);
      assertThat(voided.get(1, TimeUnit.MINUTES)).isTrue();
      assertThat(needed.get(1, TimeUnit.MINUTES)).isFalse();
      assertThat(store.checkpoints().all("p"))
          .containsExactly(new Checkpoints.Row(stream, 0, "No jar."));

      writer.offer(
          new Cleaning.Done(first, "plan", List.of(), null, null, null), replayed::complete);
      assertThat(replayed.get(1, TimeUnit.MINUTES)).isTrue();
      assertThat(store.checkpoints().all("p"))
          .containsExactly(new Checkpoints.Row(stream, 1, null));
    }
  }

  private static LaneWriter writer() {
    return LaneWriter.start(0, () -> new ServerLaneTarget(account, "p", 0), id -> plan);
  }

  private static List<Cleaning.Done> history(Random dice) {
    Cleaner cleaner = new Cleaner(plan, null);
    List<Cleaning.Done> records = new ArrayList<>();
    StringBuilder script = new StringBuilder("BEGIN;");
    for (int sequence = 1, count = 1 + dice.nextInt(20); sequence <= count; sequence++) {
      List<Outcome> outcomes = new ArrayList<>();
      for (int changes = 1 + dice.nextInt(4); changes > 0; changes--) {
        Object[] row = {1L + dice.nextInt(5), (long) dice.nextInt(30)};
        boolean delete = dice.nextInt(4) == 0;
        script.append(
            delete
                ? "DELETE FROM d.oracle WHERE id = " + row[0] + ";"
                : "REPLACE INTO d.oracle VALUES (" + row[0] + ", " + row[1] + ");");
        outcomes.add(
            cleaner.clean(delete ? Change.absent(Key.of(row, 1)) : Change.present(row, 1)));
      }
      records.add(
          new Cleaning.Done(new Mark(stream, sequence), "plan", outcomes, null, null, null));
    }
    database.execute(script + "COMMIT");
    return records;
  }
}
