package dev.sluice.benchmark.contender;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * Runs the Flink SQL in a file, and flushes its network buffers as often as a second argument says.
 * It calls Flink by reflection, since only this process has its jars.
 */
public final class FlinkMain {
  private FlinkMain() {}

  public static void main(String[] arguments) throws Exception {
    Class<?> configuration = Class.forName("org.apache.flink.configuration.Configuration");
    Class<?> environment = Class.forName("org.apache.flink.table.api.TableEnvironment");
    Map<String, String> settings =
        new HashMap<>(
            Map.of(
                "parallelism.default",
                "2",
                "pipeline.object-reuse",
                "true",
                "execution.checkpointing.interval",
                "3s",
                "state.backend.type",
                "hashmap",
                "state.checkpoints.dir",
                Path.of(arguments[0]).resolveSibling("checkpoints").toUri().toString(),
                "table.local-time-zone",
                "UTC",
                "rest.bind-address",
                "127.0.0.1",
                "rest.bind-port",
                "0",
                "jobmanager.bind-host",
                "127.0.0.1",
                "taskmanager.bind-host",
                "127.0.0.1"));
    settings.put("execution.buffer-timeout.interval", arguments[1]);

    Object tables =
        environment
            .getMethod("create", configuration)
            .invoke(null, configuration.getMethod("fromMap", Map.class).invoke(null, settings));
    for (String statement : Files.readAllLines(Path.of(arguments[0]))) {
      environment.getMethod("executeSql", String.class).invoke(tables, statement);
    }
    Thread.currentThread().join();
  }
}
