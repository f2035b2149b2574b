package dev.sluice.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.sandbox.PrivateRedis;
import dev.sluice.store.Cells;
import dev.sluice.store.Endpoint;
import dev.sluice.store.Layout;
import dev.sluice.store.RowKey;
import dev.sluice.store.RowStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/** On a real Redis, under an account that has only the documented rights. */
class RedisClientTest {
  private static final String PATTERN = "u[*?\\]:{id}";
  private static final String PREFIX = "u[*?\\]:";
  private static final RowKey ONE = RowKey.ofText(PREFIX + 1);
  private static final RowKey TWO = RowKey.ofText(PREFIX + 2);
  private static final Cells ANN = new Cells(Map.of("name", "\"ann\"".getBytes(UTF_8)));

  private final RedisStore store = new RedisStore();
  private PrivateRedis server;
  private Jedis admin;

  @BeforeEach
  void start(@TempDir Path home) throws Exception {
    Path accounts =
        Files.writeString(
            home.resolve("users.acl"),
            "user sluice on >s3cret ~u\\[\\*\\?\\\\\\]:* +info +scan +select +watch +multi +exec +get +set +mset +del +hset +hgetall\n");
    server = new PrivateRedis(home, "--aclfile", accounts.toString());
    connect();
  }

  @AfterEach
  void stop() {
    admin.close();
    server.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRowIsReplacedWholeAndNoOtherKeyIsTouchedOrLeft(boolean json) {
    List<String> others = List.of("u*:1", "u?:1", PREFIX + "count", PREFIX + "1:cart", "other");
    others.forEach(key -> admin.set(key, "theirs"));
    assertThat(store.foreignRows(layout(json).sink(), layout(json))).isEmpty();
    admin.rpush(ONE.text(), "a list");
    admin.hset(TWO.text(), "stale", "field");
    admin.expire(TWO.text(), 600);
    assertThat(store.foreignRows(layout(json).sink(), layout(json))).isPresent();

    try (RowStore redis = writer(json, () -> {})) {
      assertThat(redis.read("", List.of(ONE, TWO))).containsOnlyKeys(ONE, TWO);
      assertThat(redis.write("", Map.of(ONE, Cells.NONE, TWO, ANN), 1)).isEmpty();

      assertThat(redis.read("", List.of(ONE, TWO)))
          .containsOnlyKeys(TWO)
          .allSatisfy((key, cells) -> assertThat(cells.differences(ANN)).isEmpty());
      List<RowKey> scanned = new ArrayList<>();
      redis.scanKeys("", keys -> keys.isEmpty() || scanned.addAll(keys));
      assertThat(scanned).containsExactly(TWO);
    }
    assertThat(admin.type(TWO.text())).isEqualTo(json ? "string" : "hash");
    assertThat(admin.ttl(TWO.text())).isEqualTo(-1);
    assertThat(others).allMatch(key -> "theirs".equals(admin.get(key)));
    assertThat(admin.dbSize()).isEqualTo(others.size() + 1);
  }

  @Test
  void aWriterThatWasHeldUpAfterItsLastCheckRevivesNothing() {
    Runnable meanwhile =
        () -> {
          try (RowStore later = writer(false, () -> {})) {
            later.write("", Map.of(ONE, ANN), 1);
            later.write("", Map.of(ONE, Cells.NONE), 2);
          }
        };

    try (RowStore late = writer(false, meanwhile)) {
      assertThatThrownBy(() -> late.write("", Map.of(ONE, ANN), 1))
          .hasMessageContaining("another writer");
    }
    try (RowStore deposed =
        writer(
            false,
            () -> {
              throw new IllegalStateException("the lock is gone");
            })) {
      assertThatThrownBy(() -> deposed.write("", Map.of(ONE, ANN), 1))
          .hasMessage("the lock is gone");
    }
    assertThat(admin.dbSize()).isZero();
  }

  @Test
  void onlyAFlushOrARestartStartsAGeneration() throws Exception {
    Set<String> seen = new HashSet<>();
    try (RowStore redis = writer(false, () -> {})) {
      seen.add(redis.generation());
      redis.write("", Map.of(ONE, ANN), 1);
      assertThat(seen).containsExactly(generation());
    }
    for (Runnable loss :
        List.<Runnable>of(
            admin::flushAll, admin::flushAll, admin::flushDB, () -> admin.swapDB(2, 3))) {
      loss.run();
      assertThat(seen.add(generation())).isTrue();
    }
    stop();
    server.start();
    connect();
    assertThat(seen).doesNotContain(generation());
  }

  @Test
  void eachFailureNamesItsRemedyAndNoSecret() {
    assertThatThrownBy(() -> store.connect(layout(false, "wr0ng")))
        .hasMessageContaining("Check user and password")
        .hasMessageNotContaining("wr0ng");
    try (RowStore redis = writer(false, () -> {})) {
      admin.configSet("maxmemory", "1");
      assertThatThrownBy(() -> redis.write("", Map.of(ONE, ANN), 1))
          .isInstanceOf(Refusal.class)
          .hasMessageContaining("Give it more memory");
    }
    admin.aclSetUser("sluice", "-info");
    assertThatThrownBy(this::generation).hasMessageContaining("Allow the account");
    server.close();
    assertThatThrownBy(this::generation)
        .hasMessageContaining("cannot be reached")
        .hasMessageNotContaining("s3cret");
  }

  private void connect() {
    admin = new Jedis("127.0.0.1", server.port());
    admin.select(2);
  }

  private String generation() {
    try (RowStore redis = store.connect(layout(false))) {
      return redis.generation();
    }
  }

  private RowStore writer(boolean json, Runnable confirm) {
    RowStore redis = store.connect(layout(json));
    assertThat(redis.takeOver(confirm)).isNotEmpty();
    return redis;
  }

  private Layout layout(boolean json) {
    return layout(json, "s3cret");
  }

  private Layout layout(boolean json, String password) {
    Endpoint endpoint =
        new Endpoint("redis", "redis://127.0.0.1:" + server.port() + "/2", "sluice", password, "");
    return new Layout(
        Sink.of("redis", PATTERN, new RedisOptions(endpoint, json)),
        new TableName("raw", "t"),
        List.of(new Column("id", ColumnType.of(SqlType.INT), false)),
        List.of("id"),
        List.of(),
        null);
  }
}
