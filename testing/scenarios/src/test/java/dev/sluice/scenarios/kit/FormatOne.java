package dev.sluice.scenarios.kit;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.nio.file.Path;
import java.util.Map;

/** The release that stored format 1, built from this clone's history. */
public final class FormatOne {
  private static final String COMMIT = "9ad9721";

  private FormatOne() {}

  /** The path of its {@code bin/sluice}. */
  public static String sluice() {
    return run("build-commit", COMMIT) + "/bin/sluice";
  }

  /** The same, with HBase's client built beside it. */
  public static String withHBase() {
    String sluice = sluice();
    run(Path.of(sluice).resolveSibling("build-hbase").toString());
    return sluice;
  }

  /** Returns the script's last line. */
  private static String run(String script, String... arguments) {
    Program build =
        new Program(Scratch.folder("format-one").resolve("build.log"), Map.of(), script, arguments);
    assertThat(build.awaitExit()).as(build.output()).isZero();
    return Iterables.getLast(build.output().lines().toList());
  }
}
