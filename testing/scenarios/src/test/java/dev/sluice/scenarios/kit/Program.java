package dev.sluice.scenarios.kit;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.TerminalFailureException;

/** One of the scripts in bin/, running in New York time, with its output appended to a file. */
public final class Program {
  /** For {@code JAVA_TOOL_OPTIONS} of a server that lives too briefly to repay more. */
  public static final String SHORT_LIVED = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  private final Process process;
  private final Path log;
  private final int logStart;

  public Program(Path log, Map<String, String> environment, String script, String... arguments) {
    this(
        log,
        environment,
        new ProcessBuilder(
            Stream.concat(
                    Stream.of(Scratch.HOME.resolve("bin").resolve(script).toString()),
                    Stream.of(arguments))
                .toList()));
  }

  Program(Path log, Map<String, String> environment, ProcessBuilder builder) {
    this.log = log;
    this.logStart = Scratch.read(log).length();
    builder.environment().put("TZ", "America/New_York");
    builder.environment().putAll(environment);
    try {
      process =
          builder
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
              .start();
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Process process() {
    return process;
  }

  public String output() {
    return Scratch.read(log).substring(logStart);
  }

  public void awaitOutput(String text) {
    await(text, () -> output().contains(text));
  }

  /** Waits on a condition, and fails with the output as soon as the process ends without it. */
  public void await(String what, Callable<Boolean> condition) {
    try {
      Wait.until(what).failFast(() -> !process.isAlive() && !condition.call()).until(condition);
    } catch (ConditionTimeoutException | TerminalFailureException e) {
      throw new AssertionError(
          "Waited in vain for: " + what + ". " + log + " has:\n" + output(), e);
    }
  }

  public int awaitExit() {
    return process.onExit().orTimeout(5, TimeUnit.MINUTES).join().exitValue();
  }

  /** Sends SIGTERM, and returns the exit status. */
  public int stop() {
    process.destroy();
    return awaitExit();
  }

  /** Sends SIGKILL to it and its children. */
  public void kill() {
    List<ProcessHandle> family = family();
    family.forEach(ProcessHandle::destroyForcibly);
    awaitEnd(family);
  }

  /** Sends a signal such as STOP or CONT to it and its children. */
  public void signal(String name) {
    signal(name, family().stream().map(ProcessHandle::pid).toList());
  }

  public static void signal(String name, List<Long> pids) {
    try {
      String command =
          "kill -" + name + " " + pids.stream().map(String::valueOf).collect(joining(" "));
      new ProcessBuilder("sh", "-c", command).start().onExit().join();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public List<ProcessHandle> family() {
    return Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
  }

  public static void awaitEnd(List<ProcessHandle> processes) {
    Wait.until("the processes end").until(() -> processes.stream().allMatch(Program::hasEnded));
  }

  /**
   * One that nobody has reaped has no command left, and holds its files until its last thread ends.
   */
  private static boolean hasEnded(ProcessHandle process) {
    String[] threads = new File("/proc/" + process.pid() + "/task").list();
    return !process.isAlive()
        || (process.info().command().isEmpty() && (threads == null || threads.length <= 1));
  }
}
