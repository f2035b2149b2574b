package dev.sluice.topology;

import dev.sluice.core.lane.Deferral;
import dev.sluice.core.lane.Mark;
import dev.sluice.core.lane.MessageRange;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.value.Key;
import java.math.BigDecimal;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.TopologyBuilder;

/** Assembles the topology. It depends on no table or rule, so it outlives changes to both. */
public final class SluiceTopology {
  private SluiceTopology() {}

  public static String name(Pipeline pipeline) {
    return "sluice-" + pipeline.name();
  }

  public static StormTopology build(Wiring wiring, int lanes, int workers) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("lanes", new LaneSpout(wiring), Math.min(workers, lanes));
    builder
        .setBolt("clean", new CleanBolt(wiring), lanes)
        .customGrouping("lanes", new LaneGrouping());
    builder
        .setBolt("write", new WriteBolt(wiring), Math.min(workers, lanes))
        .customGrouping("clean", new LaneGrouping());
    return builder.createTopology();
  }

  public static Config conf(int workers) {
    Config conf = new Config();
    conf.setNumWorkers(workers);
    conf.setMessageTimeoutSecs(30);
    conf.put(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, true);
    conf.put(Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL2_COUNT, 0);
    // Room for the largest row, as a record, cleaned, and as a statement.
    // The scheduler assigns 128 MB an executor, and only a later option overrides that heap.
    conf.put(Config.TOPOLOGY_WORKER_CHILDOPTS, "-Xmx1536m");
    conf.put(Config.TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB, 1536);
    Stream.of(
            Cleaning.Done.class,
            Cleaning.Failed.class,
            Mark.class,
            MessageRange.class,
            Deferral.class,
            MessageRange.Unreadable.class,
            Key.class,
            Outcome.Kept.class,
            Outcome.Dropped.class,
            Outcome.Deleted.class,
            Outcome.Rejected.class,
            Outcome.Retracted.class,
            Outcome.Cleared.class,
            Object[].class,
            BigDecimal.class)
        .forEach(conf::registerSerialization);
    return conf;
  }
}
