package dev.sluice.binlog.server;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.CanalAccess;
import dev.sluice.core.pipeline.Setting;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.assertj.core.api.ThrowingConsumer;

/** The shipped configuration, pointed at a test's database and a free port. */
public final class Configurations {
  static final Path SHIPPED = Path.of("../../canal-conf").toAbsolutePath().normalize();
  static final String PASSWORD = "open ${sesame}";

  private Configurations() {}

  /** Runs a client while a server is up. */
  public static void serve(
      Account source, Path state, ThrowingConsumer<CanalAccess.Server> client) {
    try (CanalServer server =
        new CanalServer(ServerSettings.read(SHIPPED, state, environment(source)))) {
      client.accept(access(server));
    }
  }

  static Map<String, String> environment(Account source) {
    return new HashMap<>(
        Map.of(
            "CANAL_PORT",
            "0",
            "CANAL_PASSWORD",
            PASSWORD,
            "SLUICE_SOURCE_ADDRESS",
            source.hosts().get(0).toString(),
            "SLUICE_SOURCE_USER",
            source.user().value(),
            "SLUICE_SOURCE_PASSWORD",
            source.password().value()));
  }

  static CanalAccess.Server access(int port, String destination, String password) {
    return new CanalAccess.Server(
        Setting.literal("127.0.0.1:" + port),
        destination,
        Setting.literal(""),
        Setting.literal(password),
        0);
  }

  static CanalAccess.Server access(CanalServer server) {
    return access(server.port(), "example", PASSWORD);
  }
}
