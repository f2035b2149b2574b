package dev.sluice.cli.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LocalStormTest {
  @TempDir Path folder;

  @Test
  @EnabledOnOs(OS.LINUX)
  void timesTuplesOutListensOnNoPortAndClosesQuietly() throws Exception {
    try (Probe storm = new Probe(Storm.class, folder.resolve("a folder with spaces"))) {
      // The tuple may time out before a slow bolt has started.
      assertThat(List.of(storm.nextLine(), storm.nextLine()))
          .containsExactlyInAnyOrder("received", "timed out");
      assertThat(Listeners.of(storm.process())).isEmpty();

      storm.process().getOutputStream().close();
      assertThat(storm.nextLine()).isEqualTo("spout closed");
      assertThat(storm.nextLine()).isNull();
      assertThat(storm.process().waitFor()).isZero();
    }
  }

  static final class Storm {
    public static void main(String[] arguments) throws IOException {
      TopologyBuilder topology = new TopologyBuilder();
      topology.setSpout("spout", new OneTuple());
      topology.setBolt("bolt", new NeverAcks()).shuffleGrouping("spout");
      try (DataDir dataDir = DataDir.lock(Path.of(arguments[0]));
          LocalStorm unused =
              LocalStorm.start(
                  dataDir,
                  "test",
                  Map.of(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, 1),
                  topology.createTopology())) {
        System.in.readAllBytes();
      }
      Runtime.getRuntime().halt(0);
    }
  }

  static final class OneTuple extends BaseRichSpout {
    private transient SpoutOutputCollector collector;
    private boolean emitted;

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
      collector = out;
    }

    @Override
    public void nextTuple() {
      if (!emitted) {
        collector.emit(List.of(1), 1);
        emitted = true;
      }
    }

    @Override
    public void fail(Object id) {
      System.out.println("timed out");
    }

    @Override
    public void close() {
      System.out.println("spout closed");
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("number"));
    }
  }

  static final class NeverAcks extends BaseRichBolt {
    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {}

    @Override
    public void execute(Tuple tuple) {
      System.out.println("received");
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
