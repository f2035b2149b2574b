package dev.sluice.benchmark.contender;

import dev.sluice.benchmark.data.Load;
import dev.sluice.benchmark.data.Server;
import dev.sluice.benchmark.process.Child;
import dev.sluice.benchmark.process.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Starts {@link FloorWriter}, which reads no binlog and so has no state. */
public record Floor(Server server, String target, Load load, Path home) implements Contender {
  @Override
  public Running start() throws IOException {
    List<String> command =
        Child.java(
            System.getProperty("java.class.path"),
            // The rows are held in memory, and a heap that must grow would be timed.
            "-Xms2g",
            "-XX:+UseParallelGC",
            FloorWriter.class.getName(),
            server.url(),
            target,
            load.table().name(),
            load.changedKeys());
    Path log = Files.createDirectories(home).resolve("floor.log");
    return new Running(
        List.of(new Child(log, Map.of("DB_PASSWORD", server.password()), command)), "Exception");
  }

  @Override
  public void forget() {}

  @Override
  public void bookmark() {}

  @Override
  public void rewind() {}

  @Override
  public void awaitStreaming(Running running) {
    throw new UnsupportedOperationException("The floor follows no binlog.");
  }
}
