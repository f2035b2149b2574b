package dev.sluice.cli.shell;

import com.google.common.io.Resources;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.JMException;
import javax.management.ObjectName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the JVM's optimizing compiler to the loops over rows, and to TLS and the digests, whose
 * processor instructions only that compiler uses. The libraries that {@code optimizer.json}
 * excludes run once for each batch, and compiling them a second time takes a third of a young
 * pipeline's CPU.
 */
public final class Optimizer {
  private static final Logger LOG = LoggerFactory.getLogger(Optimizer.class);

  private Optimizer() {}

  /** The JVM's own option for this would print a line on standard output, which may be a sink. */
  public static void limit() {
    try {
      LOG.debug("{}", addDirectives());
    } catch (IOException | JMException e) {
      LOG.debug("The JVM optimizes every method, which only costs CPU", e);
    }
  }

  /** Returns the JVM's answer. */
  static String addDirectives() throws IOException, JMException {
    Path file = Files.createTempFile("sluice-optimizer", ".json");
    try {
      Files.write(file, Resources.toByteArray(Resources.getResource("optimizer.json")));
      return (String)
          ManagementFactory.getPlatformMBeanServer()
              .invoke(
                  new ObjectName("com.sun.management:type=DiagnosticCommand"),
                  "compilerDirectivesAdd",
                  new Object[] {new String[] {"\"" + file + "\""}},
                  new String[] {String[].class.getName()});
    } finally {
      Files.delete(file);
    }
  }
}
