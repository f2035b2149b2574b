import java.util.List;
import org.opensearch.common.logging.LogConfigurator;
import org.opensearch.common.settings.Settings;
import org.opensearch.env.Environment;
import org.opensearch.node.Node;
import org.opensearch.node.NodeValidationException;
import org.opensearch.transport.Netty4Plugin;

/** One OpenSearch node on loopback, for bin/cluster. Its arguments are a folder and a port. */
public final class OpenSearch extends Node {
  private OpenSearch(Settings settings) {
    super(new Environment(settings, null), List.of(Netty4Plugin.class), true);
  }

  public static void main(String[] arguments) throws NodeValidationException, InterruptedException {
    Settings settings =
        Settings.builder()
            .put("path.home", arguments[0])
            .put("http.port", arguments[1])
            .put("transport.port", 0)
            .put("network.host", "127.0.0.1")
            .put("node.name", "sluice")
            .put("discovery.type", "single-node")
            .put("cluster.routing.allocation.disk.threshold_enabled", false)
            .put("logger.level", "warn")
            .build();
    LogConfigurator.setNodeName("sluice");
    LogConfigurator.configureWithoutConfig(settings);
    new OpenSearch(settings).start();
    System.out.println("OpenSearch is ready at http://127.0.0.1:" + arguments[1]);
    Thread.currentThread().join();
  }
}
