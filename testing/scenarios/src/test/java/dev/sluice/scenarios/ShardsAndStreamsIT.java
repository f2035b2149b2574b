package dev.sluice.scenarios;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.scenarios.kit.Scratch;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Entries that come and go while the pipeline runs: shards that are merged, and streams. */
class ShardsAndStreamsIT {
  private static final String TABLES =
      """
      - {from: raw_shop_*.orders, to: clean.orders, keep: n >= 10, set: {shard: _database}, key: [shard, id]}
      - {from: raw_shop_*.orders, to: clean.renamed, set: {shop: "CONCAT('old ', _database)"}, key: [shop, id]}
      - {from: raw.events_*, to: clean.events, keep: "_table <> 'events_old'", unique-across-shards: true}
      """;

  private static Server db;
  private static Sluice sluice;

  @BeforeAll
  static void start() {
    db = Server.shared();
    IntStream.of(0, 1).forEach(ShardsAndStreamsIT::createShop);
    for (String table : List.of("events_a", "events_b", "events_old")) {
      db.sql("CREATE TABLE raw." + table + " (id INT PRIMARY KEY, n INT)");
    }
    db.sql(
        "INSERT INTO raw.events_a SELECT n, n FROM "
            + Server.numbers(200)
            + "; INSERT INTO raw.events_old VALUES (900, 0)");
    sluice = new Sluice(db, TABLES + Sluice.users("bystander"));
    db.createUsers("bystander", 50);
    sluice.start().awaitCalm();
  }

  @AfterAll
  static void stop() {
    sluice.close();
  }

  private static void createShop(int number) {
    db.sql(
        "CREATE DATABASE raw_shop_%d; CREATE TABLE raw_shop_%1$d.orders (id INT PRIMARY KEY, n INT); INSERT INTO raw_shop_%1$d.orders SELECT n, n + %1$d FROM %s"
            .formatted(number, Server.numbers(100)));
  }

  private static void awaitOrders() {
    db.awaitEqual(
        db.rows("SHOW DATABASES LIKE 'raw\\_shop%'").stream()
            .map(shop -> "SELECT '%s', id, n FROM %1$s.orders WHERE n >= 10".formatted(shop))
            .collect(joining(" UNION ALL ")),
        "SELECT shard, id, n FROM clean.orders");
  }

  @Test
  void shardsAreTruncatedAlteredAndAddedEachByItself() {
    awaitOrders();
    db.sql(
        "TRUNCATE raw_shop_0.orders; INSERT INTO raw_shop_0.orders VALUES (50, 99); DELETE FROM raw_shop_1.orders WHERE id = 50; ALTER TABLE raw_shop_1.orders ADD note VARCHAR(9) DEFAULT 'one'");
    createShop(10);

    awaitOrders();
    db.awaitRows(
        List.of("raw_shop_1"), "SELECT DISTINCT shard FROM clean.orders WHERE note = 'one'");
    assertThat(sluice.awaitCalm().table("bystander").passes()).isZero();
    assertThat(sluice.expect(0, "status")).contains("clean.orders from raw_shop_10.orders: live");
  }

  @Test
  void verifyAndExplainSeeEachShardsOwnRows() {
    awaitOrders();
    // Each start sweeps once, and a sweep that was still to come would take the rows planted below.
    sluice.stop();
    db.sql(
        "INSERT INTO clean.orders (shard, id, n) VALUES ('gone', 1, 10); INSERT INTO clean.events VALUES (887, 0)");
    sluice.start();
    awaitOrders();
    db.awaitRows(List.of(), "SELECT * FROM clean.events WHERE id = 887");
    sluice.awaitCalm();
    db.sql(
        "UPDATE clean.orders SET n = 0 WHERE shard = 'raw_shop_1' AND id = 20; INSERT INTO clean.orders (shard, id, n) VALUES ('raw_shop_0', 777, 10), ('nowhere', 20, 10);"
            + "INSERT INTO clean.events VALUES (888, 0)");

    assertThat(sluice.expect(0, "explain", "clean.orders", "raw_shop_1,20"))
        .contains("differs in n")
        .doesNotContain("raw_shop_0");
    assertThat(sluice.expect(0, "verify", "--repair"))
        .contains(
            "different id=20",
            "extra id=777",
            "extra id=20 of no shard: {shard=nowhere}",
            "extra id=888");
    awaitOrders();
    assertThat(db.rows("SELECT * FROM clean.events WHERE id = 888")).isEmpty();
  }

  @Test
  void rowsMoveBetweenShardsAndShardsAreNamedAnewThroughAKill() {
    String moves =
        IntStream.range(0, 300)
            .mapToObj(
                i ->
                    "UPDATE raw.events_%1$s SET n = n + 1 WHERE id = %3$d; INSERT INTO raw.events_%2$s SELECT * FROM raw.events_%1$s WHERE id = %3$d; DELETE FROM raw.events_%1$s WHERE id = %3$d;"
                        .formatted(i < 200 ? "a" : "b", i < 200 ? "b" : "a", 1 + i % 200))
            .collect(joining());
    sluice.awaitCalm().kill();
    db.sql(moves);
    sluice.tables(TABLES.replace("'old '", "'new '") + Sluice.users("bystander")).start();
    db.awaitRows(List.of("new "), "SELECT DISTINCT LEFT(shop, 4) FROM clean.renamed");
    String right = "SELECT * FROM raw.events_a UNION ALL SELECT * FROM raw.events_b";
    db.awaitEqual(right, "SELECT * FROM clean.events");

    db.sql("TRUNCATE raw.events_a");
    db.awaitEqual(right, "SELECT * FROM clean.events");
  }

  @Test
  void aKeyThatTwoShardsCouldShareIsRefused() {
    Sluice other =
        new Sluice(
            db,
            """
            - {from: raw_shop_*.orders, to: clean.a}
            - {from: raw_shop_*.orders, to: clean.b, set: {shard: "LEFT(_database, 3)"}, key: [shard, id]}
            - {from: raw_none_*.orders, to: clean.c}
            - {from: "*.orders", to: clean_too.orders, set: {shard: _database}, key: [shard, id]}
            """);

    assertThat(other.expect(2, "check"))
        .contains(
            "could share a key",
            "unique-across-shards",
            "both give the key",
            "matches raw_none_*.orders",
            "clean_too.orders is both a source");
  }

  @Test
  void aStreamIsDeployedAndUndeployedWhileTheOtherTablesRunOn() {
    String before = Scratch.read(sluice.file());
    String right = "SELECT id, UPPER(name) FROM raw.bystander WHERE age >= 18";
    assertThat(
            sluice.expect(
                2, "stream create", "adults", "raw.bystander | keep aeg >= 18 | clean.adults"))
        .contains("aeg");
    sluice.expect(
        0,
        "stream create",
        "adults",
        "raw.bystander | keep age >= 18 | set name = UPPER(name) | omit age | clean.adults");
    assertThat(sluice.expect(0, "stream list"))
        .contains("adults: raw.bystander -> clean.adults: undeployed");

    assertThat(sluice.expect(0, "stream deploy", "adults")).contains("adults is running");
    db.awaitEqual(right, "SELECT * FROM clean.adults");
    assertThat(sluice.expect(0, "stream undeploy", "adults")).contains("adults has stopped");
    db.sql("DELETE FROM raw.bystander WHERE id = 20");
    db.awaitUsers("bystander");
    assertThat(db.rows("SELECT * FROM clean.adults WHERE id = 20")).hasSize(1);

    sluice.expect(0, "stream deploy", "adults");
    db.awaitEqual(right, "SELECT * FROM clean.adults");
    sluice.expect(0, "stream destroy", "adults");
    assertThat(Scratch.read(sluice.file())).isEqualTo(before);
    assertThat(db.rows("SELECT * FROM clean.adults")).isEqualTo(db.rows(right));
    assertThat(sluice.runLog()).doesNotContain("clean.bystander: reconciled");
  }
}
