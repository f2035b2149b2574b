package dev.sluice.benchmark.process;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** What some living processes have used since they started, summed, from {@code /proc}. */
public record Usage(double cpuSeconds, double megabytes, double peakMegabytes) {
  public static Usage of(List<ProcessHandle> processes) {
    return new Usage(
        processes.stream().mapToDouble(Usage::cpuSeconds).sum(),
        processes.stream().mapToDouble(process -> megabytes(process, "VmRSS:")).sum(),
        processes.stream().mapToDouble(process -> megabytes(process, "VmHWM:")).sum());
  }

  public static double cpuSeconds(ProcessHandle process) {
    return process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1e3;
  }

  /** The CPU time of the threads whose names match a pattern. */
  public static double threadSeconds(List<ProcessHandle> processes, String name)
      throws IOException {
    long nanos = 0;
    for (ProcessHandle process : processes) {
      for (Path thread : MoreFiles.listFiles(Path.of("/proc/" + process.pid() + "/task"))) {
        if (Files.readString(thread.resolve("comm")).strip().matches(name)) {
          nanos += Long.parseLong(Files.readString(thread.resolve("schedstat")).split(" ", -1)[0]);
        }
      }
    }
    return nanos / 1e9;
  }

  private static double megabytes(ProcessHandle process, String field) {
    try {
      return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
          .filter(line -> line.startsWith(field))
          .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024.0)
          .sum();
    } catch (IOException ended) {
      return 0;
    }
  }
}
