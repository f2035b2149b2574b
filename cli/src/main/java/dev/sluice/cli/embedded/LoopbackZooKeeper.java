package dev.sluice.cli.embedded;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.storm.shade.org.apache.zookeeper.server.NIOServerCnxnFactory;
import org.apache.storm.shade.org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.storm.shade.org.apache.zookeeper.server.persistence.FileTxnLog;

/** A throwaway ZooKeeper for Storm's local mode, whose own would listen on every interface. */
final class LoopbackZooKeeper implements AutoCloseable {
  private static final int TICK_MILLIS = 2000;
  private static final int ANY_NUMBER_OF_CLIENTS = 0;

  private final NIOServerCnxnFactory listener;

  private LoopbackZooKeeper(NIOServerCnxnFactory listener) {
    this.listener = listener;
  }

  static LoopbackZooKeeper start(Path folder, Duration longestSession)
      throws IOException, InterruptedException {
    // Nothing in it outlives the process, so it needs neither syncs nor 64 MB of log in advance.
    System.setProperty("zookeeper.forceSync", "no");
    FileTxnLog.setPreallocSize(64 << 10);
    File files = Files.createDirectories(folder).toFile();
    ZooKeeperServer server = new ZooKeeperServer(files, files, TICK_MILLIS);
    server.setMaxSessionTimeout((int) longestSession.toMillis());
    NIOServerCnxnFactory listener = new NIOServerCnxnFactory();
    listener.configure(
        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), ANY_NUMBER_OF_CLIENTS);
    listener.startup(server);
    return new LoopbackZooKeeper(listener);
  }

  String host() {
    return listener.getLocalAddress().getAddress().getHostAddress();
  }

  int port() {
    return listener.getLocalPort();
  }

  @Override
  public void close() {
    listener.shutdown();
  }
}
