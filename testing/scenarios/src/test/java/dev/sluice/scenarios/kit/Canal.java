package dev.sluice.scenarios.kit;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.sluice.sandbox.Ports;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A Canal server from bin/startup.sh. */
public final class Canal implements AutoCloseable {
  private final Path home = Scratch.folder("canal");
  private final int port = Ports.reservePair();
  private final Map<String, String> environment = new HashMap<>();
  private Program process;

  public Canal(Server source, Map<String, String> settings) {
    environment.putAll(
        Map.of(
            "CANAL_LOGS",
            home.toString(),
            "CANAL_PORT",
            "" + port,
            "CANAL_PASSWORD",
            Server.PASSWORD,
            "SLUICE_SOURCE_ADDRESS",
            "127.0.0.1:" + source.database().port(),
            "SLUICE_SOURCE_USER",
            "reader",
            "SLUICE_SOURCE_PASSWORD",
            Server.PASSWORD));
    environment.put("JAVA_TOOL_OPTIONS", Program.SHORT_LIVED);
    environment.putAll(settings);
    start();
  }

  /** With Canal's own parser, from the binlog's present end. */
  public static Canal stock(Server source) {
    List<String> end =
        Splitter.on('|').splitToList(Iterables.getLast(source.rows("SHOW BINARY LOGS")));
    return new Canal(
        source,
        Map.of(
            "CANAL_PARSER",
            "stock",
            "CANAL_START_FILE",
            end.get(0),
            "CANAL_START_POSITION",
            end.get(1),
            "CANAL_START_TIMESTAMP",
            "" + System.currentTimeMillis()));
  }

  public int port() {
    return port;
  }

  /** The value of the pipeline file's {@code canal}. */
  public String setting() {
    return "{address: \"127.0.0.1:" + port + "\", password: \"${DB_PASSWORD}\"}";
  }

  public Program process() {
    return process;
  }

  public void start() {
    process = new Program(home.resolve("out.log"), environment, "startup.sh", "--foreground");
    process.awaitOutput("Ready");
  }

  @Override
  public void close() {
    process.kill();
  }
}
