package dev.sluice.scenarios.kit;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.spi.ToolProvider;

/** The jar of examples/functions, built as examples/README.md says. */
public final class ExampleFunction {
  private static final Path EXAMPLE = Scratch.HOME.resolve("examples/functions");

  private ExampleFunction() {}

  /** Returns the jar, which it builds in a folder from the example's source after an edit. */
  @CanIgnoreReturnValue
  public static Path build(Path folder, UnaryOperator<String> edit) {
    Path source = folder.resolve("Unaccent.java");
    Path jar = folder.resolve("unaccent.jar");
    String classes = folder.resolve("classes").toString();
    Scratch.write(source, edit.apply(Scratch.read(EXAMPLE.resolve("Unaccent.java"))));
    String classPath = System.getProperty("java.class.path");
    run(
        "javac",
        "-proc:none",
        "-encoding",
        "UTF-8",
        "-cp",
        classPath,
        "-d",
        classes,
        source.toString());
    run("jar", "-cf", jar.toString(), "-C", classes, ".", "-C", EXAMPLE.toString(), "META-INF");
    return jar;
  }

  private static void run(String tool, String... arguments) {
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
        .as(tool)
        .isZero();
  }
}
