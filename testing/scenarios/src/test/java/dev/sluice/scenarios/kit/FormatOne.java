package dev.sluice.scenarios.kit;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.util.Map;

/** The release that stored format 1, built from this clone's history. */
public final class FormatOne {
  private static final String COMMIT = "9ad9721";

  private FormatOne() {}

  /** The path of its {@code bin/sluice}. */
  public static String sluice() {
    Program build =
        new Program(
            Scratch.folder("format-one").resolve("build.log"), Map.of(), "build-commit", COMMIT);
    assertThat(build.awaitExit()).as(build.output()).isZero();
    return Iterables.getLast(build.output().lines().toList()) + "/bin/sluice";
  }
}
