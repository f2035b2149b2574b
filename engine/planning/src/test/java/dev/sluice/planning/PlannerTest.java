package dev.sluice.planning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.pipeline.Edition;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.store.Applies;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.StoreSchema;
import dev.sluice.file.PipelineFile;
import dev.sluice.planning.check.Lineup;
import dev.sluice.planning.source.TableNames;
import dev.sluice.sandbox.PrivateDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a new plan does to the rows that its target already has. */
class PlannerTest {
  @TempDir private static Path folder;
  private static PrivateDatabase database;
  private static Servers servers;

  @BeforeAll
  static void start() throws IOException {
    database = PrivateDatabase.start(Files.createTempDirectory(Path.of("target"), "database"));
    database.execute("CREATE DATABASE raw");
    servers = Servers.connect(pipeline("key", "{from: raw.t, to: clean.t}"));
    StoreSchema.create(servers.store().session());
  }

  @AfterAll
  static void stop() {
    servers.close();
    database.close();
  }

  @ParameterizedTest
  @CsvSource({"marked, 'deletes: mark'", "unmarked, 'adopt: false'"})
  void aRowThatMayYetBeMarkedLosesItsNewlyHiddenValues(String table, String before)
      throws IOException {
    database.execute(
        "CREATE TABLE raw."
            + table
            + " (id INT PRIMARY KEY, a TEXT, b TEXT, c TEXT, d TEXT, e TEXT)");
    String route = "from: raw.%1$s, to: clean.%1$s, ".formatted(table);
    prepare("key", route + "set: {d: UPPER(d)}, " + before);
    database.execute(
        "INSERT INTO clean." + table + " (id, a, b, c, d, e) VALUES (7, 'a', 'b', 'c', 'D', 'e')");

    prepare(
        "key", route + "deletes: mark, omit: [a], mask: {b: hash}, set: {c: MD5(c), d: LOWER(d)}");
    assertThat(rows("SELECT a, b, c, d, e FROM clean." + table))
        .containsExactly("[null, null, null, D, e]");
  }

  @Test
  void aTopicsRowsLoseOnlyTheValuesWhoseMaskChanged() throws IOException {
    String route =
        "from: \"kafka:t\", columns: {a: varchar(99), b: varchar(99)}, to: clean.topic, ";
    String values = "SELECT a, b FROM clean.topic";
    prepare("key", route + "mask: {b: digits}");
    database.execute(
        "INSERT INTO clean.topic (_partition, _offset, a, b) VALUES (0, 0, 'raw', 'masked')");

    String masks = route + "mask: {a: digits, b: digits}, set: {b: TRIM(b)}";
    prepare("key", masks);
    assertThat(rows(values)).containsExactly("[null, masked]");
    prepare("another", masks);
    assertThat(rows(values)).containsExactly("[null, masked]");
  }

  @Test
  void aStandbyTakesOverOnlyWithTheAppliedEntries() throws IOException {
    Store store = servers.store();
    String entry = "{from: raw.t, to: clean.t, omit: [%s]}";
    Pipeline applied = pipeline("key", entry.formatted("a, b"));
    Pipeline old = pipeline("key", entry.formatted("a"));
    Lineup standby = standingBy(old);
    Lineup formerPrimary = new Lineup(old);
    assertThat(formerPrimary.claim(store)).isTrue();

    Applies applies = store.applies().orElseThrow();
    applies.ask("test", Edition.of(applied).id());
    applies.replace("test", Edition.of(old).id());
    applies.answer("test", Edition.of(applied).id(), "");
    Pipeline edited = pipeline("key", entry.formatted("c"));
    assertThat(List.of(standby, formerPrimary, standingBy(old)))
        .noneMatch(lineup -> lineup.mayRun(store) || lineup.claim(store));
    assertThat(List.of(new Lineup(old), standingBy(edited)))
        .allMatch(lineup -> lineup.mayRun(store));

    pipeline("key", entry.formatted("a, b"));
    assertThat(standby.claim(store)).isTrue();
    assertThat(Edition.of(standby.takeOver(servers))).isEqualTo(Edition.of(applied));
  }

  private static Lineup standingBy(Pipeline pipeline) {
    Lineup lineup = new Lineup(pipeline);
    lineup.mayRun(servers.store());
    lineup.standBy();
    return lineup;
  }

  @ParameterizedTest
  @CsvSource({"id, x, 1", "v, 1, x"})
  void valuesThatDoNotConvertCostNoMarkedRow(String column, String id, String value)
      throws IOException {
    String table = "retyped_" + column;
    String entry = "from: raw.%1$s, to: clean.%1$s, deletes: mark".formatted(table);
    database.execute("CREATE TABLE raw." + table + " (id VARCHAR(9) PRIMARY KEY, v VARCHAR(9))");
    prepare("key", entry);
    database.execute(
        "INSERT INTO clean.%1$s (id, v, _deleted_at) VALUES ('%2$s', '%3$s', NULL), ('7', '8', NOW()); ALTER TABLE raw.%1$s MODIFY %4$s INT"
            .formatted(table, id, value, column));

    assertThatThrownBy(() -> prepare("key", entry))
        .isInstanceOf(Refusal.class)
        .hasMessageContainingAll("marked as deleted", "ALTER TABLE");
    database.execute("DELETE FROM clean." + table + " WHERE _deleted_at IS NULL");
    prepare("key", entry);
    assertThat(rows("SELECT id, v FROM clean." + table)).containsExactly("[7, 8]");
  }

  @Test
  void aNewTableTakesNoTargetFromAnother() throws IOException {
    Pipeline file =
        pipeline("key", "{from: shop.*, to: kept.*, keep: id > 0, dropped-to: kept.*_dropped}");
    database.execute(
        "CREATE DATABASE shop; CREATE TABLE shop.a (id INT PRIMARY KEY); CREATE TABLE shop.b_dropped LIKE shop.a");
    Pipeline first = TableNames.resolve(file, servers);
    first.tables().forEach(new Planner(first, servers.source(), servers.store())::prepare);

    database.execute("CREATE TABLE shop.a_dropped LIKE shop.a; CREATE TABLE shop.b LIKE shop.a");
    Pipeline next = TableNames.resolve(file, servers);
    assertThat(next.tables())
        .map(entry -> entry.from() + " " + entry.to())
        .containsExactlyInAnyOrder(
            "shop.a kept.a",
            "shop.a kept.a_dropped",
            "shop.b kept.b",
            "shop.b_dropped kept.b_dropped",
            "shop.b_dropped kept.b_dropped_dropped");
    assertThat(next.notes())
        .hasSize(2)
        .anyMatch(note -> note.startsWith("shop.a_dropped is not followed"))
        .anyMatch(note -> note.startsWith("The dropped rows of shop.b are not kept"));
  }

  private static void prepare(String maskKey, String entry) throws IOException {
    Pipeline pipeline = pipeline(maskKey, "{" + entry + "}");
    new Planner(pipeline, servers.source(), servers.store()).prepare(pipeline.tables().get(0));
  }

  private static List<String> rows(String query) {
    return servers.store().session().query(query).stream().map(Object::toString).toList();
  }

  private static Pipeline pipeline(String maskKey, String entries) throws IOException {
    String yaml =
        """
        name: test
        source: &server {url: "%s", user: root, password: "%s"}
        target: *server
        kafka: {bootstrap-servers: "127.0.0.1:9092"}
        mask-key: %s
        tables: [%s]
        """
            .formatted(database.url(), database.rootPassword(), maskKey, entries);
    return PipelineFile.read(Files.writeString(folder.resolve("pipeline.yml"), yaml)).orRefuse();
  }
}
