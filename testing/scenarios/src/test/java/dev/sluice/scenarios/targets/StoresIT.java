package dev.sluice.scenarios.targets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONObject;
import com.google.common.net.InetAddresses;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.sluice.core.format.StoredJson;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.sandbox.Ports;
import dev.sluice.sandbox.PrivateRedis;
import dev.sluice.scenarios.kit.Certificate;
import dev.sluice.scenarios.kit.OpenSearch;
import dev.sluice.scenarios.kit.Scratch;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import dev.sluice.scenarios.kit.Wait;
import dev.sluice.store.Cells;
import dev.sluice.store.Endpoint;
import dev.sluice.store.Layout;
import dev.sluice.store.RowKey;
import dev.sluice.store.RowStore;
import dev.sluice.store.Stores;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisException;

/** OpenSearch, Redis over TLS, and JSON lines, all as targets of one pipeline. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class StoresIT extends TargetContract {
  private static final String TABLES =
      """
      - {from: raw.t_user, to: "elasticsearch:users", keep: age >= 10}
      - {from: raw.t_user, to: "redis:user:{id}", keep: age >= 10}
      - {from: raw.t_user, to: "redis:user:{id}:json", keep: age >= 10, format: json}
      - {from: raw.t_user, to: log, keep: age >= 10, format: json}
      - {from: raw.people, to: "log:%s"}
      - {from: raw.odd, to: "elasticsearch:odd"}
      - {from: raw.odd, to: "redis:odd:{n}:{code}"}
      - {from: raw.mapped, to: "elasticsearch:mapped"}
      - {to: clean.teams, select: "SELECT team, JSON_ARRAYAGG(JSON_OBJECT('name', name)) AS members FROM raw.players GROUP BY team"}
      - {from: clean.teams, to: "elasticsearch:teams"}
      - {from: raw.people, to: "elasticsearch:people"%2$s}
      - {from: raw.people, to: "redis:person:{id}"%2$s}
      """;

  private static final Path HOME = Scratch.folder("stores");
  private static final Path PIPED = HOME.resolve("piped.jsonl");
  private static final Path APPENDED = HOME.resolve("appended.jsonl");
  private static final OpenSearch SEARCH = new OpenSearch();

  private static Server db;
  private static Certificate certificate;
  private static PrivateRedis redis;
  private static int tlsPort;
  private static Sluice sluice;

  @BeforeAll
  static void start() throws Exception {
    SEARCH.launch();
    db = Server.shared();
    db.createUsers("t_user", KEYS);
    db.sql(
        """
        CREATE TABLE raw.odd (code VARCHAR(9) CHARACTER SET latin1, n INT, big BIGINT UNSIGNED, price DECIMAL(65,30), ratio DOUBLE, photo VARBINARY(9),
          born DATE, seen TIMESTAMP(3) NULL, doc JSON, note LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, PRIMARY KEY (code, n));
        CREATE TABLE raw.mapped (id INT PRIMARY KEY, active TINYINT, at DATETIME, size VARCHAR(9), tag VARCHAR(9));
        CREATE TABLE raw.players (id INT PRIMARY KEY, team INT NOT NULL, name VARCHAR(9));
        INSERT INTO raw.players VALUES (1, 1, 'ann'), (2, 1, 'bob'), (3, 2, 'cy');
        CREATE TABLE raw.people (id INT PRIMARY KEY, pin INT, passport VARCHAR(20), city VARCHAR(9));
        INSERT INTO raw.people VALUES (1, 987654, 'passport-one', 'Oslo');
        """);
    certificate = Certificate.make("ip:127.0.0.1");
    tlsPort = Ports.reservePair();
    redis =
        new PrivateRedis(
            Scratch.folder("redis"),
            "--requirepass",
            Server.PASSWORD,
            "--tls-port",
            "" + tlsPort,
            "--tls-auth-clients",
            "no",
            "--tls-cert-file",
            certificate.certificate().toString(),
            "--tls-key-file",
            certificate.key().toString());
    // The standard output of a run goes to a file of its own.
    Path script = HOME.resolve("sluice");
    Scratch.write(
        script,
        "#!/bin/sh\nif [ \"$1\" = run ]; then exec >>\"$PIPED\"; fi\nexec \"$SLUICE\" \"$@\"\n");
    assertThat(script.toFile().setExecutable(true)).isTrue();
    SEARCH.awaitReady();
    SEARCH.call(
        "PUT",
        "/mapped_v1",
        "{'aliases': {'mapped': {}}, 'mappings': {'properties': {'active': {'type': 'boolean'}, 'at': {'type': 'date', 'format': 'yyyy-MM-dd HH:mm:ss'}, 'size': {'type': 'byte'}}}}");
    sluice =
        new Sluice(db, TABLES.formatted(APPENDED, ""))
            .program(script.toString())
            .set("mask-key", "0123456789abcdef0123456789abcdef")
            .set(
                "elasticsearch",
                "{url: \"" + SEARCH.url() + "\", user: sluice, password: \"${DB_PASSWORD}\"}")
            .set(
                "redis",
                "{url: \"rediss://127.0.0.1:%d\", password: \"${DB_PASSWORD}\", ca: \"%s\"}"
                    .formatted(tlsPort, certificate.certificate()));
    sluice
        .environment()
        .putAll(
            Map.of(
                "PIPED",
                PIPED.toString(),
                "SLUICE",
                Scratch.HOME.resolve("bin/sluice").toString()));
    sluice.start().awaitCalm();
  }

  @AfterAll
  static void stop() {
    try (OpenSearch search = SEARCH;
        PrivateRedis server = redis) {
      if (sluice != null) {
        sluice.close();
      }
    }
  }

  @Override
  Server db() {
    return db;
  }

  @Override
  Sluice sluice() {
    return sluice;
  }

  @Override
  Map<String, Supplier<List<String>>> readers() {
    return Map.of(
        "index", () -> SEARCH.rows("users", "name", "age"),
        "hashes", () -> inRedis("user:\\d+", (jedis, key) -> jedis.hgetAll(key)),
        "texts",
            () ->
                inRedis(
                    "user:\\d+:json",
                    (jedis, key) -> JSON.parseObject(Objects.toString(jedis.get(key), "{}"))),
        "standard output", StoresIT::piped);
  }

  @Test
  void storesThatAreDownHoldUpNoOtherTargetAndEndRight() throws Exception {
    db.sql("REPLACE INTO raw.t_user VALUES (7, 'before', 77), (8, 'doomed', 88)");
    awaitRight();
    // Redis will come back with this snapshot, and so with a row that was deleted after it.
    withRedis(Jedis::save);
    db.sql("DELETE FROM raw.t_user WHERE id = 8");
    awaitRight();
    SEARCH.kill();
    redis.close();
    try {
      db.sql("UPDATE raw.t_user SET name = 'meanwhile' WHERE id = 7");
      Wait.until("another target")
          .untilAsserted(() -> assertThat(piped()).contains("7|meanwhile|77"));
      Wait.until("status tells")
          .untilAsserted(
              () ->
                  assertThat(sluice.cli("status", "--all").output())
                      .contains(
                          "elasticsearch:users takes no changes",
                          "redis:user:{id} takes no changes",
                          "cannot be reached"));
    } finally {
      SEARCH.launch();
      redis.start();
      SEARCH.awaitReady();
    }
    awaitRight();
    awaitWhole();
  }

  @Test
  void lostRowsComeBackWithNoWriteToTheSource() throws Exception {
    awaitRight();
    withRedis(Jedis::flushAll);
    SEARCH.call("DELETE", "/users", "");
    awaitRight();

    withRedis(jedis -> jedis.flushAll() + jedis.save());
    redis.close();
    redis.start();
    awaitRight();
    awaitWhole();
  }

  @Test
  void valuesAndKeysAreExactAndVerifyFindsOnlyWhatOthersDid() {
    String price = "12345678901234567890123456789012345.123456789012345678901234567890";
    db.sql(
        """
        SET sql_mode = '';
        INSERT INTO raw.odd VALUES ('é|:k', 1, 18446744073709551615, %s, 1e300, 0xFF00, '0000-00-00', '2026-01-31 12:00:00.5', '{"tags": [{"n": 1.5}]}', '{"plain": 1}');
        INSERT INTO raw.odd (code, n) VALUES ('', 2), ('k', 3);
        """
            .formatted(price));
    Wait.until("the rows")
        .untilAsserted(
            () -> assertThat(SEARCH.rows("odd")).containsExactly("k|3", "|2", "é\\|:k|1"));
    db.sql(
        "UPDATE raw.odd SET code = 'K' WHERE n = 3; REPLACE INTO raw.t_user VALUES (9001, 'ann', 90), (9002, 'bob', 91)");
    Wait.until("the key's new case")
        .untilAsserted(
            () -> {
              assertThat(SEARCH.rows("odd")).containsExactly("K|3", "|2", "é\\|:k|1");
              assertThat(withRedis((Jedis jedis) -> jedis.keys("odd:*")))
                  .containsExactlyInAnyOrder("odd:1:é|%3Ak", "odd:2:", "odd:3:K");
            });
    assertThat(
            SEARCH.call(
                "POST",
                "/odd/_search",
                "{'query': {'bool': {'must': [{'term': {'big': '18446744073709551615'}}, {'term': {'doc.tags.n': 1.5}}, {'range': {'seen': {'gte': '2026-01-31'}}}]}}}"))
        .contains(
            """
            {"code":"é|:k","n":1,"big":18446744073709551615,"price":%s,"ratio":1.0E+300,"photo":"/wA=","born":"0000-00-00",\
            "seen":"2026-01-31T04:00:00.500Z","doc":{"tags":[{"n":1.5}]},"note":"{\\"plain\\": 1}"}"""
                .formatted(price));
    assertThat(
            withRedis((Jedis jedis) -> jedis.hmget("odd:1:é|%3Ak", "big", "price", "born", "seen")))
        .containsExactly("18446744073709551615", price, "0000-00-00", "2026-01-31 04:00:00.500");
    assertThat(withRedis((Jedis jedis) -> jedis.hgetAll("odd:3:K")))
        .isEqualTo(Map.of("code", "K", "n", "3"));
    awaitRight();
    awaitWhole();

    SEARCH.call("DELETE", "/users/_doc/9001", "");
    SEARCH.call(
        "PUT",
        "/users/_doc/9002?version_type=external&version=" + Long.MAX_VALUE / 2,
        "{'id': 9002, 'name': 'rob', 'age': 91}");
    SEARCH.call("PUT", "/users/_doc/stranger", "{}");
    withRedis(
        jedis ->
            jedis.mset(
                    "user:9001",
                    "text",
                    "user:9003",
                    "text",
                    "user:count",
                    "theirs",
                    "user:9001:cart",
                    "theirs")
                + jedis.hset("user:9002", "stray", "x"));
    String report = sluice.expect(0, "verify", "--repair");
    assertThat(report)
        .contains(
            "1 missing, 1 extra, 1 different",
            "0 missing, 1 extra, 2 different",
            "different id=9002 (name)",
            "different id=9002 (stray)",
            "extra row 'stranger'",
            "elasticsearch:odd from raw.odd: right",
            "redis:odd:{n}:{code} from raw.odd: right",
            "redis:user:{id}:json from raw.t_user: right");
    assertThat(report.lines().filter(line -> line.contains("right after repair")))
        .hasSize(2)
        .allMatch(line -> line.contains("3 repaired"));

    awaitRight();
    assertThat(withRedis((Jedis jedis) -> jedis.mget("user:count", "user:9001:cart")))
        .containsExactly("theirs", "theirs");
  }

  @Test
  void anExistingMappingIsRespectedAndARowThatItRefusesIsAReject() {
    String rejects = "SELECT shown_key, column_name FROM sluice.rejects";
    db.sql(
        "INSERT INTO raw.mapped VALUES (1, 1, '2026-01-31 12:00:00', '5', 'a'), (2, 0, NULL, '6', 'b')");
    Wait.until("both rows")
        .untilAsserted(
            () ->
                assertThat(SEARCH.rows("mapped", "active", "at"))
                    .containsExactly("1|true|2026-01-31 12:00:00", "2|false|null"));

    db.sql(
        "UPDATE raw.mapped SET size = 'private' WHERE id = 2; INSERT INTO raw.mapped VALUES (3, 1, NULL, '300', 'c'), (4, 1, NULL, '7', 'd')");
    db.awaitRows(List.of("id=2|size", "id=3|size"), rejects);
    Wait.until("the others")
        .untilAsserted(
            () -> assertThat(SEARCH.rows("mapped", "size")).containsExactly("1|5", "4|7"));
    assertThat(sluice.expect(0, "verify", "--table", "raw.mapped"))
        .contains("id=2", "mapping refuses", "type byte")
        .doesNotContain("private");

    db.sql("UPDATE raw.mapped SET size = '8' WHERE id = 2");
    db.awaitRows(List.of("id=3|size"), rejects);
    SEARCH.call("PUT", "/mapped_v2", "{'mappings': {'properties': {'size': {'type': 'short'}}}}");
    SEARCH.call(
        "POST",
        "/_aliases",
        "{'actions': [{'remove': {'index': 'mapped_v1', 'alias': 'mapped'}}, {'add': {'index': 'mapped_v2', 'alias': 'mapped'}}]}");
    db.awaitRows(List.of(), rejects);
    List<String> right = db.rows("SELECT id, active, size FROM raw.mapped");
    Wait.until("the new index")
        .untilAsserted(
            () -> assertThat(SEARCH.rows("mapped_v2", "active", "size")).isEqualTo(right));
  }

  @Test
  void aViewsListIsNestedAndARenamedMemberShowsInASearch() {
    Wait.until("the team")
        .untilAsserted(
            () ->
                assertThat(SEARCH.search("teams", "{'match': {'members.name': 'bob'}}", "members"))
                    .containsExactly("1|[{\"name\":\"ann\"},{\"name\":\"bob\"}]"));
    db.sql("UPDATE raw.players SET name = 'rob' WHERE id IN (2, 3)");
    Wait.until("the new name")
        .untilAsserted(
            () ->
                assertThat(SEARCH.search("teams", "{'match': {'members.name': 'rob'}}"))
                    .containsExactly("1", "2"));
  }

  @Test
  void hiddenAndRenamedColumnsLeaveTheStores() {
    Supplier<String> stored =
        () ->
            SEARCH.call("GET", "/people/_source/1", "")
                + withRedis(jedis -> new TreeMap<>(jedis.hgetAll("person:1")));
    Wait.until("the row")
        .untilAsserted(() -> assertThat(stored.get()).contains("\"pin\":987654", "pin=987654"));

    Wait.until("its line")
        .untilAsserted(
            () ->
                assertThat(Scratch.read(APPENDED)).contains("\"after\":{\"id\":1,\"pin\":987654,"));

    sluice
        .tables(
            TABLES
                .formatted(APPENDED, ", omit: [passport], mask: {pin: hash}, rename: {city: town}")
                .replace(APPENDED + "\"", APPENDED + "\", mask: {passport: hash}"))
        .expect(0, "apply", "--yes");
    Wait.until("the new form")
        .untilAsserted(
            () ->
                assertThat(stored.get())
                    .matches(
                        "\\{\"id\":1,\"pin\":\"(\\w{8,})\",\"town\":\"Oslo\"}\\{id=1, pin=\\1, town=Oslo}"));
    Wait.until("the masked line")
        .untilAsserted(
            () ->
                assertThat(Scratch.read(APPENDED))
                    .containsPattern("\"passport\":\"\\p{XDigit}{64}"));
    assertThat(Scratch.read(APPENDED)).doesNotContainPattern("\"before\":\\{[^}]*passport-one");
  }

  @Test
  void aLateWriteRevivesNoDocumentAfterTheServerHasForgottenItsDelete() {
    SEARCH.call("PUT", "/late", "{'settings': {'index.gc_deletes': '0s'}}");
    Layout layout = layout("elasticsearch", "late", SEARCH.url(), "");
    RowKey key = RowKey.ofText("1");
    Map<RowKey, Cells> row = Map.of(key, new Cells(Map.of("id", key.bytes())));
    try (RowStore old = connect(layout);
        RowStore later = connect(layout)) {
      assertThat(old.takeOver(() -> {})).isEqualTo(later.takeOver(() -> {}));
      later.write("late", row, 1);
      later.write("late", Map.of(key, Cells.NONE), 2);
      // This shows that a version alone would not keep the old write out.
      Wait.until("the delete is forgotten")
          .untilAsserted(
              () -> SEARCH.call("PUT", "/late/_doc/1?version=1&version_type=external", "{}"));
      later.write("late", Map.of(key, Cells.NONE), 3);

      assertThatThrownBy(() -> old.write("late", row, 1)).hasMessageContaining("another writer");
      assertThatThrownBy(() -> old.write("late", Map.of(key, Cells.NONE), 1))
          .hasMessageContaining("another writer");
    }
    assertThat(SEARCH.rows("late*")).isEmpty();
    assertThat(SEARCH.call("GET", "/_cat/indices/late*?h=index", "")).isEqualTo("late\n");
  }

  @Test
  void tlsNeedsATrustedCertificateWithTheHostsName() throws Exception {
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(
        KeyStore.getInstance(certificate.store().toFile(), Certificate.PASSWORD.toCharArray()),
        Certificate.PASSWORD.toCharArray());
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), null, null);
    HttpsServer https =
        HttpsServer.create(new InetSocketAddress(InetAddresses.forString("127.0.0.1"), 0), 0);
    https.setHttpsConfigurator(new HttpsConfigurator(tls));
    https.start();
    String ca = certificate.certificate().toString();
    try {
      for (List<String> store :
          List.of(
              List.of(
                  "elasticsearch",
                  "t",
                  "https://%s:" + https.getAddress().getPort(),
                  "answers 404"),
              List.of("redis", "t:{id}", "rediss://%s:" + tlsPort, "NOAUTH"))) {
        BiConsumer<String, String> ask =
            (host, trusted) -> {
              try (RowStore open =
                  connect(
                      layout(store.get(0), store.get(1), store.get(2).formatted(host), trusted))) {
                open.generation();
              }
            };
        assertThatThrownBy(() -> ask.accept("127.0.0.1", ca)).hasMessageContaining(store.get(3));
        assertThatThrownBy(() -> ask.accept("127.0.0.1", ""))
            .hasMessageContaining("certificate's issuer");
        assertThatThrownBy(() -> ask.accept("localhost", ca))
            .hasMessageContaining("this host's name");
      }
    } finally {
      https.stop(0);
    }
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void destroyLeavesTheStoresAndANewPipelineMustAdoptThem() {
    awaitRight();
    assertThat(db.rows("SELECT plan FROM sluice.targets"))
        .anyMatch(plan -> plan.contains("${DB_PASSWORD}"))
        .noneMatch(plan -> plan.contains(Server.PASSWORD));
    sluice.kill();

    assertThat(sluice.expect(0, "destroy", "--yes"))
        .containsPattern("These stay: .*elasticsearch:users")
        .contains("redis:user:{id}");

    assertThat(db.rows("SELECT mirror FROM sluice.deliveries")).isEmpty();
    awaitRight();
    SEARCH.call(
        "PUT",
        "/strict",
        "{'mappings': {'dynamic': 'strict', 'properties': {'id': {'type': 'long'}, 'name': {'type': 'text'}}}}");
    sluice.tables(
        """
        - {from: raw.t_user, to: "elasticsearch:users"}
        - {from: raw.t_user, to: "redis:user:{id}"}
        - {from: raw.t_user, to: "elasticsearch:strict"}
        - {from: raw.t_user, to: "elasticsearch:new", rename: {name: _id}}
        - {from: raw.t_user, to: "redis:name:{name}"}
        - {from: raw.people, to: "elasticsearch:people", adopt: true}
        """);
    assertThat(sluice.expect(2, "check"))
        .contains(
            "users already holds documents",
            "already holds keys of the pattern user:{id}",
            "is strict, and has no field for age",
            "a field named _id",
            "The pattern names name, and the key of raw.t_user is id")
        .doesNotContain("people already");
  }

  /** Waits until each store's courier has seen its latest generation, and has filled it. */
  private static void awaitWhole() {
    Wait.until("every store is whole")
        .ignoreExceptionsInstanceOf(Refusal.class)
        .untilAsserted(
            () -> {
              List<String> plans =
                  db.rows(
                      "SELECT plan FROM sluice.targets WHERE plan IS NOT NULL AND target REGEXP '^(elasticsearch|redis):'");
              assertThat(plans).hasSize(9);
              for (String json : plans) {
                Plan plan = StoredJson.read(json, Plan.class);
                Layout layout = Layout.of(plan);
                String settings =
                    layout.sink().settings().replace("${DB_PASSWORD}", Server.PASSWORD);
                try (RowStore store =
                    connect(
                        layout.withSink(
                            new Sink(layout.sink().scheme(), layout.sink().name(), settings)))) {
                  assertThat(
                          db.rows(
                              "SELECT layout, generation, error FROM sluice.deliveries JOIN sluice.sinks USING (mirror) WHERE mirror = '%s'"
                                  .formatted(plan.target().name().table())))
                      .containsExactly(layout.id() + "|" + store.generation() + "|null");
                }
              }
            });
  }

  private static Layout layout(String scheme, String name, String url, String ca) {
    String settings =
        JSON.toJSONString(Map.of("endpoint", new Endpoint(scheme, url, "", "", ca), "apiKey", ""));
    return new Layout(
        new Sink(scheme, name, settings),
        new TableName("raw", "t"),
        List.of(new Column("id", ColumnType.of(SqlType.INT), false)),
        List.of("id"),
        List.of(),
        null);
  }

  private static RowStore connect(Layout layout) {
    return Stores.holding(layout.sink()).orElseThrow().connect(layout);
  }

  @CanIgnoreReturnValue
  private static <T> T withRedis(Function<Jedis, T> call) {
    try (Jedis jedis =
        new Jedis(
            "127.0.0.1",
            redis.port(),
            DefaultJedisClientConfig.builder()
                .serverDefaultProtocol()
                .password(Server.PASSWORD)
                .timeoutMillis(60_000)
                .build())) {
      return call.apply(jedis);
    } catch (JedisException e) {
      // As while it loads its snapshot. A wait tries again after this kind of error.
      throw new AssertionError(e);
    }
  }

  private static List<String> inRedis(String keys, BiFunction<Jedis, String, Map<String, ?>> read) {
    return withRedis(
        jedis ->
            jedis.keys("*").stream()
                .filter(key -> key.matches(keys))
                .map(key -> shown(key.replaceAll("\\D", ""), read.apply(jedis, key)))
                .sorted()
                .toList());
  }

  /**
   * The rows that a reader of the lines would have. Each line must be JSON, but the last may not be
   * whole yet.
   */
  private static List<String> piped() {
    String text = Scratch.read(PIPED);
    Map<String, String> rows = new HashMap<>();
    text.substring(0, text.lastIndexOf('\n') + 1)
        .lines()
        .map(JSON::parseObject)
        .forEach(
            line -> {
              JSONObject after = line.getJSONObject("after");
              rows.compute(
                  (after == null ? line.getJSONObject("before") : after).getString("id"),
                  (id, old) -> after == null ? null : shown(id, after));
            });
    return rows.values().stream().sorted().toList();
  }

  private static String shown(String id, Map<String, ?> row) {
    return id + "|" + row.get("name") + "|" + row.get("age");
  }
}
