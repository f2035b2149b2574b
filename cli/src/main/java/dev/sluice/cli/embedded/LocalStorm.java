package dev.sluice.cli.embedded;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.core.problem.Refusal;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.DaemonConfig;
import org.apache.storm.LocalCluster;
import org.apache.storm.ProcessSimulator;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.metricstore.NoOpMetricStore;
import org.apache.storm.thrift.TException;

/**
 * Storm's local mode, with one worker. That worker adds a shutdown hook which may halt the JVM with
 * status 20, so a process that has run one ends with {@link Runtime#halt}.
 */
public final class LocalStorm implements AutoCloseable {
  private static final String TMPDIR = "java.io.tmpdir";

  /**
   * Storm's daemons share this process, so none can die alone, and a timeout could only mistake a
   * pause for a crash. A much longer session timeout overflows in ZooKeeper's clients.
   */
  private static final Duration NEVER = Duration.ofHours(5);

  private static final Duration LAUNCH = Duration.ofMinutes(1);

  private final LoopbackZooKeeper zooKeeper;
  private final LocalCluster cluster;
  private volatile Instant launchedBy = Instant.MIN;

  private LocalStorm(LoopbackZooKeeper zooKeeper, LocalCluster cluster) {
    this.zooKeeper = zooKeeper;
    this.cluster = cluster;
  }

  public static LocalStorm start(DataDir dataDir) {
    requireHostName();
    Path folder = dataDir.tmp().resolve("storm");
    String tmpdir = System.getProperty(TMPDIR);
    try {
      LoopbackZooKeeper zooKeeper = LoopbackZooKeeper.start(folder.resolve("zookeeper"), NEVER);
      // LocalCluster has no other setting for where its daemons keep their files.
      System.setProperty(TMPDIR, folder.toString());
      LocalCluster cluster =
          new LocalCluster.Builder()
              .withSupervisors(1)
              .withPortsPerSupervisor(1)
              .withDaemonConf(daemonConf(zooKeeper))
              .build();
      return new LocalStorm(zooKeeper, cluster);
    } catch (Exception e) {
      throw new IllegalStateException("Storm's local mode did not start.", e);
    } finally {
      System.setProperty(TMPDIR, tmpdir);
    }
  }

  /** Returns at once; the topology starts within a few seconds. */
  public void submit(String name, Map<String, Object> conf, StormTopology topology) {
    Map<String, Object> local = new HashMap<>(conf);
    local.put(Config.TOPOLOGY_WORKERS, 1);
    try {
      cluster.submitTopology(name, local, topology);
      launchedBy = Instant.now().plus(LAUNCH);
    } catch (TException e) {
      throw new IllegalStateException("Storm refused the topology.", e);
    }
  }

  @Override
  public void close() {
    try (zooKeeper) {
      // A supervisor that is interrupted while it launches its worker ends the JVM with an error.
      while (ProcessSimulator.getAllProcessHandles().isEmpty()
          && Instant.now().isBefore(launchedBy)) {
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
      }
      cluster.close();
    } catch (Exception e) {
      throw new IllegalStateException("Storm's local mode did not stop.", e);
    }
  }

  /** Nimbus looks the machine's name up even when it is given another. */
  private static void requireHostName() {
    try {
      var unused = InetAddress.getLocalHost();
    } catch (UnknownHostException e) {
      throw new Refusal(
          "Storm needs this machine's name to resolve (" + e.getMessage() + ").",
          "Add the name to /etc/hosts, after 127.0.0.1.");
    }
  }

  private static Map<String, Object> daemonConf(LoopbackZooKeeper zooKeeper) {
    Map<String, Object> conf = new HashMap<>();
    conf.put(Config.STORM_ZOOKEEPER_SERVERS, List.of(zooKeeper.host()));
    conf.put(Config.STORM_ZOOKEEPER_PORT, zooKeeper.port());
    conf.put(Config.STORM_LOCAL_HOSTNAME, "localhost");
    conf.put(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, true);
    conf.put(DaemonConfig.STORM_METRIC_STORE_CLASS, NoOpMetricStore.class.getName());
    conf.put(Config.SUPERVISOR_WORKER_SHUTDOWN_SLEEP_SECS, 1);

    conf.put(Config.STORM_ZOOKEEPER_SESSION_TIMEOUT, (int) NEVER.toMillis());
    for (String timeout :
        List.of(
            DaemonConfig.NIMBUS_TASK_TIMEOUT_SECS,
            DaemonConfig.NIMBUS_TASK_LAUNCH_SECS,
            DaemonConfig.SUPERVISOR_WORKER_START_TIMEOUT_SECS,
            Config.SUPERVISOR_WORKER_TIMEOUT_SECS,
            Config.WORKER_MAX_TIMEOUT_SECS)) {
      conf.put(timeout, (int) NEVER.toSeconds());
    }

    // The topology's files never change, and each look at them opens new ZooKeeper sessions.
    conf.put(DaemonConfig.SUPERVISOR_LOCALIZER_UPDATE_BLOB_INTERVAL_SECS, (int) NEVER.toSeconds());
    conf.put(DaemonConfig.SUPERVISOR_LOCALIZER_CACHE_CLEANUP_INTERVAL_MS, (int) NEVER.toMillis());

    // Each of these beats is a write to disk.
    conf.put(Config.WORKER_HEARTBEAT_FREQUENCY_SECS, 60);
    conf.put(DaemonConfig.SUPERVISOR_HEARTBEAT_FREQUENCY_SECS, 600);
    conf.put(Config.EXECUTOR_METRICS_FREQUENCY_SECS, 600);

    // An idle bolt sleeps at once, rather than spin first.
    conf.put(Config.TOPOLOGY_BOLT_WAIT_STRATEGY, IdleWait.class.getName());
    return conf;
  }
}
