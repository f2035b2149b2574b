package dev.sluice.binlog.client;

import static dev.sluice.binlog.FeedException.Kind.REFUSED;
import static dev.sluice.binlog.FeedException.Kind.UNAVAILABLE;

import com.alibaba.otter.canal.client.impl.SimpleCanalConnector;
import com.alibaba.otter.canal.protocol.CanalEntry.Entry;
import com.alibaba.otter.canal.protocol.Message;
import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import dev.sluice.binlog.FeedException;
import dev.sluice.core.pipeline.CanalAccess;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One connection of {@code canal.client}, whose failures are all {@link FeedException}s. */
final class CanalLink implements AutoCloseable {
  record Batch(long id, List<Entry> entries) {}

  private static final int DEFAULT_PORT = 11111;
  private static final int LONGEST_GREETING = 4096;
  private static final int ANSWER_MILLIS = 15_000;

  /** Longer than the server waits for the source. */
  private static final int SUBSCRIPTION_MILLIS = 45_000;

  private final HostAndPort server;
  private final InetSocketAddress address;
  private final SimpleCanalConnector connector;

  CanalLink(CanalAccess.Server access) {
    String written = access.address().value().replaceFirst("^\\w+://", "");
    server = HostAndPort.fromString(written).withDefaultPort(DEFAULT_PORT);
    address = new InetSocketAddress(server.getHost(), server.getPort());
    connector =
        new SimpleCanalConnector(
            address,
            access.user().value(),
            access.password().value(),
            access.destination(),
            SUBSCRIPTION_MILLIS);
  }

  void subscribe(String filter) {
    checkGreeting();
    expectConsent(
        connector::connect,
        "refused the user or password. Set canal.user and canal.password to the server's.");
    expectConsent(
        () -> connector.subscribe(filter),
        "refused the subscription. Check that canal.destination is one of its canal.destinations,"
            + " and that it runs the same version of Sluice.");
    try {
      // Canal writes a request in two pieces; the second would wait 40 ms for a delayed ack.
      Socket socket = socket();
      socket.setTcpNoDelay(true);
      socket.setSoTimeout(ANSWER_MILLIS);
    } catch (IOException e) {
      throw unavailable(e);
    }
  }

  /** Waits until the batch is full or the time is up. */
  Batch get(int size, Duration wait) {
    // Canal returns at once for a null timeout, and waits for ever for a timeout of zero.
    Long timeout = wait.toMillis() > 0 ? wait.toMillis() : null;
    try {
      Message message = connector.getWithoutAck(size, timeout, TimeUnit.MILLISECONDS);
      return new Batch(message.getId(), message.getEntries());
    } catch (RuntimeException e) {
      throw unavailable(e);
    }
  }

  void acknowledge(long batchId) {
    send(() -> connector.ack(batchId));
  }

  /** Asks for all unacknowledged batches again. */
  void rollBack() {
    send(connector::rollback);
  }

  FeedException unavailable(Throwable cause) {
    String reason = Throwables.getRootCause(cause).toString().lines().findFirst().orElse("");
    return failure(
        UNAVAILABLE, "cannot be read (" + reason + "). Check that it is running.", cause);
  }

  @Override
  public synchronized void close() {
    connector.disconnect();
  }

  /**
   * Canal's client connects with no timeout, and allocates as much as the first four bytes say,
   * which is over a gigabyte when a database answers.
   */
  private void checkGreeting() {
    try (Socket probe = new Socket()) {
      probe.connect(address, ANSWER_MILLIS);
      probe.setSoTimeout(ANSWER_MILLIS);
      DataInputStream greeting = new DataInputStream(probe.getInputStream());
      int length = greeting.readInt();
      if (length <= 0 || length > LONGEST_GREETING) {
        throw failure(REFUSED, "does not speak Canal's protocol. Check canal.address.", null);
      }
      greeting.skipNBytes(length);
    } catch (IOException e) {
      throw unavailable(e);
    }
  }

  /** The client's exception has a cause if the network failed, and none if the server refused. */
  private void expectConsent(Runnable request, String refusal) {
    try {
      request.run();
    } catch (RuntimeException e) {
      throw e.getCause() == null ? failure(REFUSED, refusal, e) : unavailable(e);
    }
  }

  private void send(Runnable request) {
    try {
      request.run();
    } catch (RuntimeException e) {
      throw unavailable(e);
    }
  }

  /** The client has no option for its socket, and no getter. */
  Socket socket() {
    try {
      Field channel = SimpleCanalConnector.class.getDeclaredField("channel");
      channel.setAccessible(true);
      return ((SocketChannel) channel.get(connector)).socket();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This version of canal.client keeps its socket elsewhere.", e);
    }
  }

  private FeedException failure(FeedException.Kind kind, String what, @Nullable Throwable cause) {
    return new FeedException(kind, "The Canal server at " + server + " " + what, cause);
  }
}
