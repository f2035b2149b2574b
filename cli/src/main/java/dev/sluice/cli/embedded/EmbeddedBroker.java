package dev.sluice.cli.embedded;

import com.google.common.base.Throwables;
import dev.sluice.core.pipeline.KafkaAccess;
import dev.sluice.core.problem.Refusal;
import dev.sluice.sandbox.Ports;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/** One Kafka node in this process, on loopback, behind a password that is new at each start. */
public final class EmbeddedBroker implements AutoCloseable {
  private static final String LOGIN_FILE = "broker-login";

  private final KafkaRaftServer server;
  private final BrokerLogin login;
  private final Path loginFile;

  private EmbeddedBroker(KafkaRaftServer server, BrokerLogin login, Path loginFile) {
    this.server = server;
    this.login = login;
    this.loginFile = loginFile;
  }

  /** Returns once the broker serves clients. */
  public static EmbeddedBroker start(DataDir dataDir) {
    Path logs = dataDir.path().resolve("kafka");
    if (logs.toString().contains(",")) {
      throw new Refusal(
          "Kafka reads the comma in the data-dir " + dataDir.path() + " as the end of the path.",
          "Name a data-dir whose path has no comma.");
    }
    try {
      if (!Files.exists(logs)) {
        format(dataDir.tmp().resolve("kafka"), logs);
      }
      int port = Ports.reservePair();
      BrokerLogin login = BrokerLogin.generate(port);
      KafkaConfig config = KafkaConfig.fromProps(BrokerSettings.of(logs, login, port + 1), false);
      KafkaRaftServer server = new KafkaRaftServer(config, Time.SYSTEM);
      server.startup();
      Path loginFile = dataDir.tmp().resolve(LOGIN_FILE);
      login.write(loginFile);
      return new EmbeddedBroker(server, login, loginFile);
    } catch (Exception e) {
      throw new Refusal(
          "The embedded Kafka broker did not start (" + Throwables.getRootCause(e) + ").",
          "Check the disk's free space. If "
              + logs
              + " is damaged, delete it: the tables are then reconciled.");
    }
  }

  /** How to reach the broker that some process is running on a data-dir. */
  public static Optional<KafkaAccess> runningIn(Path dataDir) {
    if (!DataDir.isLocked(dataDir)) {
      return Optional.empty();
    }
    try {
      return Optional.of(BrokerLogin.read(DataDir.tmpOf(dataDir).resolve(LOGIN_FILE)).access());
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public KafkaAccess access() {
    return login.access();
  }

  @Override
  public void close() {
    server.shutdown();
    server.awaitShutdown();
    try {
      Files.deleteIfExists(loginFile);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Formats elsewhere and renames, so that a kill leaves no half-formatted folder. */
  private static void format(Path draft, Path logs) throws Exception {
    new Formatter()
        .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
        .setNodeId(BrokerSettings.NODE_ID)
        .setClusterId(Uuid.randomUuid().toString())
        .setControllerListenerName(BrokerSettings.CONTROLLER)
        .setMetadataLogDirectory(draft.toString())
        .addDirectory(draft.toString())
        .run();
    Files.move(draft, logs, StandardCopyOption.ATOMIC_MOVE);
  }
}
