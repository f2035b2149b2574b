package dev.sluice.scenarios.kit;

import static java.util.stream.Collectors.joining;

import dev.sluice.sandbox.Ports;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.server.policy.AlterConfigPolicy;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/**
 * Three brokers as a service runs them: SASL over TLS, access lists, Kafka's default limit on a
 * message, and a policy against segment settings. The first is also the controller.
 */
public final class ManagedKafka implements AutoCloseable {
  /** Refuses what Amazon MSK Serverless refuses. */
  public static final class Policy implements CreateTopicPolicy, AlterConfigPolicy {
    @Override
    public void validate(CreateTopicPolicy.RequestMetadata request) {
      refuseSegments(request.topic(), request.configs());
    }

    @Override
    public void validate(AlterConfigPolicy.RequestMetadata request) {
      refuseSegments(request.resource().name(), request.configs());
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}

    private static void refuseSegments(String topic, Map<String, String> settings) {
      if (!topic.startsWith("__")
          && settings.keySet().stream()
              .anyMatch(name -> name.startsWith("segment.") || name.contains("dirty"))) {
        throw new PolicyViolationException("Segment settings cannot be changed");
      }
    }
  }

  private static final String SETTINGS =
      """
      node.id=%1$d
      log.dirs=%2$s
      inter.broker.listener.name=INSIDE
      controller.listener.names=CONTROLLER
      listener.security.protocol.map=INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT,CLIENTS:SASL_SSL
      controller.quorum.voters=1@127.0.0.1:%3$d
      sasl.enabled.mechanisms=PLAIN
      listener.name.clients.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_sluice="%4$s";
      ssl.keystore.location=%5$s
      ssl.keystore.password=%6$s
      authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
      super.users=User:ANONYMOUS
      create.topic.policy.class.name=%7$s
      alter.config.policy.class.name=%7$s
      auto.create.topics.enable=false
      offsets.topic.num.partitions=3
      transaction.state.log.num.partitions=3
      group.initial.rebalance.delay.ms=0
      log.cleaner.dedupe.buffer.size=4194304
      """;

  private final Path home = Scratch.folder("managed-kafka");
  private final Certificate certificate = Certificate.make("ip:127.0.0.1");
  private final List<Integer> ports = Stream.generate(Ports::reservePair).limit(3).toList();
  private final List<Program> brokers = new ArrayList<>();

  public ManagedKafka() throws Exception {
    String cluster = Uuid.randomUuid().toString();
    int controller = Ports.reservePair();
    for (int id = 1; id <= ports.size(); id++) {
      String data = home.resolve("data").resolve("" + id).toString();
      new org.apache.kafka.metadata.storage.Formatter()
          .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
          .setNodeId(id)
          .setClusterId(cluster)
          .setControllerListenerName("CONTROLLER")
          .setMetadataLogDirectory(data)
          .addDirectory(data)
          .run();
      int port = ports.get(id - 1);
      String listeners =
          "listeners=INSIDE://127.0.0.1:%d,CLIENTS://127.0.0.1:%d".formatted(port, port + 1);
      Path file = home.resolve(id + ".properties");
      Scratch.write(
          file,
          SETTINGS.formatted(
                  id,
                  data,
                  controller,
                  Server.PASSWORD,
                  certificate.store(),
                  Certificate.PASSWORD,
                  Policy.class.getName())
              + (id == 1
                  ? "process.roles=broker,controller\n"
                      + listeners
                      + ",CONTROLLER://127.0.0.1:"
                      + controller
                  : "process.roles=broker\n" + listeners));
      brokers.add(
          new Program(
              home.resolve(id + ".log"),
              Map.of(),
              new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-Xmx400m",
                  "-XX:TieredStopAtLevel=1",
                  "-XX:+UseSerialGC",
                  "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                  "-cp",
                  System.getProperty("java.class.path"),
                  "kafka.Kafka",
                  file.toString())));
    }
    try (Admin admin = admin()) {
      Wait.until("three brokers")
          .ignoreExceptions()
          .until(() -> admin.describeCluster().nodes().get().size() == 3);
    }
  }

  /** The value of the pipeline file's {@code kafka}. */
  public String setting() {
    return """

          bootstrap-servers: "%s"
          properties:
            security.protocol: SASL_SSL
            sasl.mechanism: PLAIN
            sasl.jaas.config: org.apache.kafka.common.security.plain.PlainLoginModule required username="sluice" password="${DB_PASSWORD}";
            ssl.truststore.type: PEM
            ssl.truststore.location: %s
        """
        .formatted(
            ports.stream().map(port -> "127.0.0.1:" + (port + 1)).collect(joining(",")),
            certificate.certificate());
  }

  /** One that may do anything. */
  public Admin admin() {
    return Admin.create(Map.of("bootstrap.servers", "127.0.0.1:" + ports.get(0)));
  }

  /** Lets Sluice's user do these things to every resource of a type whose name starts so. */
  public void allow(ResourceType type, String prefix, AclOperation... operations) throws Exception {
    try (Admin admin = admin()) {
      admin
          .createAcls(
              Stream.of(operations)
                  .map(
                      operation ->
                          new AclBinding(
                              new ResourcePattern(type, prefix, PatternType.PREFIXED),
                              new AccessControlEntry(
                                  "User:sluice", "*", operation, AclPermissionType.ALLOW)))
                  .toList())
          .all()
          .get();
    }
  }

  public void kill(int id) {
    brokers.get(id - 1).kill();
  }

  @Override
  public void close() {
    brokers.forEach(Program::kill);
    Scratch.delete(home.resolve("data"));
  }
}
