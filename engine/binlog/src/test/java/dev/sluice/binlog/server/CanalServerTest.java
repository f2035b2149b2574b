package dev.sluice.binlog.server;

import static dev.sluice.binlog.FeedException.Kind.REFUSED;
import static dev.sluice.binlog.FeedException.Kind.UNAVAILABLE;
import static dev.sluice.binlog.Source.T;
import static dev.sluice.binlog.server.Configurations.PASSWORD;
import static dev.sluice.binlog.server.Configurations.SHIPPED;
import static dev.sluice.binlog.server.Configurations.access;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.alibaba.otter.canal.client.impl.SimpleCanalConnector;
import com.alibaba.otter.canal.protocol.exception.CanalClientException;
import dev.sluice.binlog.BinlogFeed;
import dev.sluice.binlog.ExactFeedContract;
import dev.sluice.binlog.Recording;
import dev.sluice.binlog.Source;
import dev.sluice.binlog.client.CanalClient;
import dev.sluice.binlog.wire.Subscription;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.CanalAccess;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.TableName;
import dev.sluice.sandbox.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class CanalServerTest extends ExactFeedContract {
  private final List<CanalServer> servers = new ArrayList<>();
  @TempDir private Path state;

  CanalServerTest(Source source) {
    super(source);
  }

  @AfterEach
  void stopServers() {
    servers.forEach(CanalServer::close);
  }

  /** A test's feeds share one server. */
  @Override
  protected BinlogFeed open(Account account, ResumePoint from, Set<TableName> watched) {
    CanalServer server = servers.isEmpty() ? start(account) : servers.get(0);
    return CanalClient.open(access(server), from, watched);
  }

  @Test
  void aWrongClientPasswordIsRefused() {
    int port = start(source.reader()).port();
    assertFails(REFUSED, () -> open(access(port, "example", "s3cret")));
    assertFails(REFUSED, () -> open(access(port, "example", "")));
  }

  @Test
  void aRefusedClientCannotCarryOn() {
    SimpleCanalConnector client = client("wrong");
    assertThatThrownBy(client::connect).hasMessageContaining("wrong user or password");
    assertThatThrownBy(() -> client.subscribe(new Subscription(source.now(), Set.of(T)).filter()))
        .isInstanceOf(CanalClientException.class)
        .hasCauseInstanceOf(IOException.class);
    client.disconnect();
  }

  @Test
  void anOrdinaryClientIsToldOfTheStockParser() {
    SimpleCanalConnector client = client(PASSWORD);
    client.connect();
    assertThatThrownBy(() -> client.subscribe(".*\\..*"))
        .hasMessageContaining("canal.instance.parser = stock");
    client.disconnect();
  }

  @Test
  void anUnknownDestinationIsRefused() {
    assertFails(REFUSED, () -> open(access(start(source.reader()).port(), "other", PASSWORD)));
  }

  @Test
  void aDatabaseAtTheServersAddressIsRefused() {
    assertFails(
        REFUSED, () -> open(access(source.reader().hosts().get(0).getPort(), "example", PASSWORD)));
  }

  @Test
  void aStoppedServerIsAnError() {
    // Nothing else may take the port once the server has left it.
    CanalAccess.Server access = access(start(source.reader(), Ports.reservePair()));
    try (BinlogFeed feed = open(access)) {
      servers.remove(0).close();
      assertFails(UNAVAILABLE, () -> Recording.until(source, feed, point -> false));
      assertFails(UNAVAILABLE, () -> open(access));
    }
  }

  @Test
  void anIdleFeedOutlastsEveryTimeout() throws InterruptedException {
    try (BinlogFeed feed = open(access(start(source.reader())))) {
      Recording.toEnd(source, feed);
      Instant end = Instant.now().plusSeconds(12);
      while (Instant.now().isBefore(end)) {
        feed.poll(Duration.ofMillis(500));
      }
      source.run("INSERT INTO raw.t VALUES (1, 1)");
      assertThat(Recording.toEnd(source, feed).lines()).containsExactly("+[1, 1]");
    }
  }

  @Test
  void aClientThatLeavesTakesItsParserAlong() {
    BinlogFeed feed = open(access(start(source.reader())));
    assertThat(threadNames()).contains("binlog-reader", "canal-example");
    feed.close();
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () -> assertThat(threadNames()).doesNotContain("binlog-reader", "canal-example"));
  }

  private static List<String> threadNames() {
    return Thread.getAllStackTraces().keySet().stream().map(Thread::getName).toList();
  }

  private SimpleCanalConnector client(String password) {
    InetSocketAddress address =
        new InetSocketAddress(InetAddress.getLoopbackAddress(), start(source.reader()).port());
    return new SimpleCanalConnector(address, "", password, "example");
  }

  private BinlogFeed open(CanalAccess.Server access) {
    return CanalClient.open(access, source.now(), Set.of(T));
  }

  private CanalServer start(Account account) {
    return start(account, 0);
  }

  private CanalServer start(Account account, int port) {
    Map<String, String> environment = Configurations.environment(account);
    environment.put("CANAL_PORT", Integer.toString(port));
    CanalServer server = new CanalServer(ServerSettings.read(SHIPPED, state, environment));
    servers.add(server);
    return server;
  }
}
