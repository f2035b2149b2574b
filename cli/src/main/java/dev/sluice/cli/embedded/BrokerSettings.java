package dev.sluice.cli.embedded;

import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;

/** The configuration of a broker that is alone, small, and started often. */
final class BrokerSettings {
  static final int NODE_ID = 1;
  static final String CONTROLLER = "CONTROLLER";

  private static final Map<String, String> ALONE =
      Map.of(
          "offsets.topic.replication.factor", "1",
          "offsets.topic.num.partitions", "1",
          "transaction.state.log.replication.factor", "1",
          "transaction.state.log.min.isr", "1",
          "transaction.state.log.num.partitions", "1",
          "group.initial.rebalance.delay.ms", "0",
          "add.partitions.to.txn.retry.backoff.ms", "1",
          "auto.create.topics.enable", "false",
          "auto.leader.rebalance.enable", "false");

  private static final Map<String, String> SMALL =
      Map.of(
          "num.network.threads",
          "1",
          "num.io.threads",
          "2",
          "background.threads",
          "2",
          "group.coordinator.threads",
          "1",
          "num.recovery.threads.per.data.dir",
          "1",
          "log.cleaner.dedupe.buffer.size",
          mebibytes(2),
          "log.index.size.max.bytes",
          mebibytes(1),
          "log.segment.bytes",
          mebibytes(128),
          "metadata.max.idle.interval.ms",
          "0",
          "metric.reporters",
          "");

  /** Frees the disk space of deleted or compacted messages within seconds. */
  private static final Map<String, String> TIDY =
      Map.of(
          "log.retention.check.interval.ms",
          "1000",
          "log.initial.task.delay.ms",
          "1000",
          "log.segment.delete.delay.ms",
          "1000",
          "offsets.topic.segment.bytes",
          mebibytes(4),
          "transaction.state.log.segment.bytes",
          mebibytes(4));

  /**
   * After a kill, the controller refuses the restarted broker until the old session expires, so
   * sessions are short. If a stall outlasts one, the next heartbeat brings the broker back.
   */
  private static final Map<String, String> QUICK_TO_RETURN =
      Map.of("broker.session.timeout.ms", "2000", "broker.heartbeat.interval.ms", "600");

  private BrokerSettings() {}

  static Properties of(Path logs, BrokerLogin login, int controllerPort) {
    String controller = BrokerLogin.HOST + ":" + controllerPort;
    Properties settings = new Properties();
    settings.putAll(ALONE);
    settings.putAll(SMALL);
    settings.putAll(TIDY);
    settings.putAll(QUICK_TO_RETURN);
    settings.put("process.roles", "broker,controller");
    settings.put("node.id", Integer.toString(NODE_ID));
    settings.put("log.dirs", logs.toString());

    settings.put("listeners", "BROKER://" + login.address() + ",CONTROLLER://" + controller);
    settings.put("inter.broker.listener.name", "BROKER");
    settings.put("controller.listener.names", CONTROLLER);
    settings.put("controller.quorum.voters", NODE_ID + "@" + controller);
    settings.put(
        "listener.security.protocol.map", "BROKER:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT");
    settings.put("sasl.enabled.mechanisms", "PLAIN");
    settings.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
    settings.put("sasl.mechanism.controller.protocol", "PLAIN");
    settings.put("listener.name.broker.plain.sasl.jaas.config", login.serverJaas());
    settings.put("listener.name.controller.plain.sasl.jaas.config", login.serverJaas());
    return settings;
  }

  private static String mebibytes(int count) {
    return Integer.toString(count << 20);
  }
}
