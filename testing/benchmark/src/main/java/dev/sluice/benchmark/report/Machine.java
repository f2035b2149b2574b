package dev.sluice.benchmark.report;

import com.google.common.base.Splitter;
import dev.sluice.benchmark.process.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The hardware and the system, in words. */
public final class Machine {
  private Machine() {}

  public static String describe(Path scratch) throws IOException, InterruptedException {
    Child lscpu =
        new Child(
            scratch.resolve("lscpu.log"),
            Map.of("LC_ALL", "C"),
            List.of("sh", "-c", "lscpu || cat /proc/cpuinfo"));
    lscpu.awaitSuccess();
    Matcher model = Pattern.compile("(?im)^\\s*model name\\s*:\\s*(.*)").matcher(lscpu.output());
    String kilobytes = Files.readAllLines(Path.of("/proc/meminfo")).get(0).replaceAll("\\D", "");
    return String.format(
        Locale.ROOT,
        "%d cores (%s, %s), %.0f GB, Linux %s, load %s at the start; %s %s",
        Runtime.getRuntime().availableProcessors(),
        model.find() ? model.group(1) : "unknown model",
        System.getProperty("os.arch"),
        Long.parseLong(kilobytes) / 1048576.0,
        System.getProperty("os.version"),
        Splitter.on(' ').splitToList(Files.readString(Path.of("/proc/loadavg"))).get(0),
        System.getProperty("java.vm.name"),
        Runtime.version());
  }
}
