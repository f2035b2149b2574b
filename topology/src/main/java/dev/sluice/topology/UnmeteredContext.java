package dev.sluice.topology;

import com.codahale.metrics.MetricSet;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.storm.task.TopologyContext;

/**
 * A task's context that takes no metrics. Storm refuses a metric's name a second time, so a
 * KafkaSpout that replaces another could never start. The bridge measures the lag anyway.
 */
final class UnmeteredContext extends TopologyContext {
  UnmeteredContext(TopologyContext real) {
    super(
        real.getRawTopology(),
        real.getConf(),
        real.getTaskToComponent(),
        Map.of(real.getThisComponentId(), real.getComponentTasks(real.getThisComponentId())),
        Map.of(),
        Map.of(),
        real.getStormId(),
        real.getCodeDir(),
        real.getPIDDir(),
        real.getThisTaskId(),
        real.getThisWorkerPort(),
        real.getThisWorkerTasks(),
        Map.of(),
        Map.of(),
        Map.of(),
        Map.of(),
        new AtomicBoolean(),
        null);
  }

  @Override
  public void registerMetricSet(String prefix, MetricSet set) {}
}
