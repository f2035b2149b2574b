package dev.sluice.cli.embedded;

import com.google.common.base.Defaults;
import com.google.common.reflect.Reflection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.storm.Config;
import org.apache.storm.cluster.IStateStorage;
import org.apache.storm.cluster.IStormClusterState;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.daemon.worker.WorkerState;
import org.apache.storm.executor.Executor;
import org.apache.storm.executor.ExecutorShutdown;
import org.apache.storm.generated.Assignment;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.NodeInfo;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.Supervisor;
import org.apache.storm.messaging.local.Context;
import org.apache.storm.metrics2.StormMetricRegistry;
import org.apache.storm.policy.WaitStrategyPark;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.ConfigUtils;
import org.apache.storm.utils.Utils;

/**
 * One Storm worker in this process. It has every executor, so it needs no Nimbus, supervisor or
 * ZooKeeper, and listens on no port. An executor that dies ends the JVM, as in any worker.
 */
public final class LocalStorm implements AutoCloseable {
  private static final String NODE = "local";
  private static final int SLOT = 1;

  /** Only Storm's ticks reach a bolt without waking it, and they can wait this long. */
  private static final int PARK_MICROS = 500_000;

  private final List<ExecutorShutdown> running = new ArrayList<>();

  private LocalStorm() {}

  /** Returns once each executor has its thread. */
  public static LocalStorm start(
      DataDir dataDir, String name, Map<String, Object> topologyConf, StormTopology topology) {
    Map<String, Object> conf = new HashMap<>(Utils.readDefaultConfig());
    conf.putAll(topologyConf);
    conf.put(Config.STORM_ID, name);
    conf.put(Config.TOPOLOGY_NAME, name);
    conf.put(Config.TOPOLOGY_WORKERS, 1);
    conf.put(Config.STORM_CLUSTER_MODE, "local");
    conf.put(Config.STORM_LOCAL_DIR, dataDir.tmp().resolve("storm").toString());
    conf.put(Config.TOPOLOGY_BOLT_WAIT_STRATEGY, WaitStrategyPark.class.getName());
    conf.put(Config.TOPOLOGY_BOLT_WAIT_PARK_MICROSEC, PARK_MICROS);
    // Tuples are never serialized within one worker.
    conf.remove(Config.TOPOLOGY_KRYO_REGISTER);
    try {
      LocalStorm storm = new LocalStorm();
      storm.run(worker(name, conf, withTasks(topology)));
      return storm;
    } catch (Exception e) {
      throw new IllegalStateException("Storm's worker did not start.", e);
    }
  }

  @Override
  public void close() {
    running.forEach(ExecutorShutdown::shutdown);
  }

  /** Storm's system bolt is left out: it only reports metrics, and polls 200 times a second. */
  private void run(WorkerState worker) throws Exception {
    Map<Integer, Thread> threads = new ConcurrentHashMap<>();
    List<Executor> executors = new ArrayList<>();
    for (int task : worker.getTaskToComponent().keySet()) {
      Executor executor = Executor.mkExecutor(worker, executorOf(task), Map.of());
      executor.setLocalExecutorTransfer(
          new WakingTransfer(worker, executor.getTopoConf(), task, threads));
      worker.getLocalReceiveQueues().put(task, executor.getReceiveQueue());
      executors.add(executor);
    }
    worker.getStormComponentToDebug().set(Map.of());
    worker.getIsTopologyActive().set(true);
    worker.getIsWorkerActive().countDown();
    for (Executor executor : executors) {
      running.add(executor.execute());
    }
  }

  /** Does a supervisor's part: it stores the topology, and gives the worker its tasks. */
  private static WorkerState worker(String name, Map<String, Object> conf, StormTopology topology)
      throws IOException, InvalidTopologyException {
    String folder = ConfigUtils.supervisorStormDistRoot(conf, name);
    Files.createDirectories(Path.of(folder));
    Files.write(Path.of(ConfigUtils.supervisorStormCodePath(folder)), Utils.serialize(topology));
    Assignment assignment = new Assignment(folder);
    for (int task : StormCommon.stormTaskInfo(topology, conf).keySet()) {
      assignment.put_to_executor_node_port(
          executorOf(task), new NodeInfo(NODE, Set.of((long) SLOT)));
    }
    Supervisor.Iface supervisor =
        Reflection.newProxy(Supervisor.Iface.class, (proxy, method, arguments) -> assignment);
    return new WorkerState(
        conf,
        new Context(),
        name,
        NODE,
        () -> () -> supervisor,
        SLOT,
        NODE,
        conf,
        absent(IStateStorage.class),
        absent(IStormClusterState.class),
        List.of(),
        new StormMetricRegistry(),
        null);
  }

  /** Does Nimbus's part: it gives each component one task for each of its executors. */
  private static StormTopology withTasks(StormTopology topology) throws InvalidTopologyException {
    StormTopology copy = topology.deepCopy();
    for (Object component : StormCommon.allComponents(copy).values()) {
      ComponentCommon common = StormCommon.getComponentCommon(component);
      Map<String, Object> conf = StormCommon.componentConf(component);
      conf.put(Config.TOPOLOGY_TASKS, StormCommon.numStartExecutors(component));
      common.set_json_conf(JSONValue.toJSONString(conf));
    }
    return copy;
  }

  private static List<Long> executorOf(long task) {
    return List.of(task, task);
  }

  /** Stands in for ZooKeeper, where a worker would store errors and heartbeats for Nimbus. */
  private static <T> T absent(Class<T> state) {
    return Reflection.newProxy(
        state, (proxy, method, arguments) -> Defaults.defaultValue(method.getReturnType()));
  }
}
