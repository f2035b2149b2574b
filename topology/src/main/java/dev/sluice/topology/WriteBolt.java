package dev.sluice.topology;

import static java.util.Objects.requireNonNull;

import dev.sluice.database.write.ServerLaneTarget;
import dev.sluice.topology.courier.Dispatcher;
import dev.sluice.topology.view.ViewWriters;
import java.util.HashMap;
import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/**
 * Hands each cleaned record to its lane's writer, and acks it once the checkpoint has passed it.
 * Each task also writes some of the views, and the first delivers to the sinks.
 */
final class WriteBolt extends BaseRichBolt {
  private static final long serialVersionUID = 1;

  private final Wiring wiring;
  private final HashMap<Integer, LaneWriter> writers = new HashMap<>();
  private transient @Nullable OutputCollector collector;
  private transient @Nullable Dispatcher dispatcher;
  private transient @Nullable ViewWriters views;

  WriteBolt(Wiring wiring) {
    this.wiring = wiring;
  }

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    this.collector = collector;
    Wiring.Settings settings = wiring.settings();
    views =
        ViewWriters.start(
            settings.pipeline(),
            settings.target(),
            wiring::maskKey,
            context.getThisTaskIndex(),
            context.getComponentTasks(context.getThisComponentId()).size());
    if (context.getThisTaskIndex() == 0) {
      dispatcher = Dispatcher.start(settings.pipeline(), settings.target(), settings.kafka());
    }
  }

  @Override
  public void execute(Tuple tuple) {
    writers
        .computeIfAbsent(tuple.getInteger(0), this::writer)
        .offer((Cleaning) tuple.getValue(1), applied -> settle(tuple, applied));
  }

  @Override
  public void cleanup() {
    writers.values().forEach(LaneWriter::close);
    if (views != null) {
      views.close();
    }
    if (dispatcher != null) {
      dispatcher.close();
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}

  private LaneWriter writer(int lane) {
    Wiring.Settings settings = wiring.settings();
    return LaneWriter.start(
        lane,
        () -> new ServerLaneTarget(settings.target(), settings.pipeline(), lane),
        id -> Plans.find(settings, id));
  }

  /** The writers call this from their own threads. */
  private synchronized void settle(Tuple tuple, boolean applied) {
    if (applied) {
      requireNonNull(collector).ack(tuple);
    } else {
      requireNonNull(collector).fail(tuple);
    }
  }
}
