package dev.sluice.rules.user;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.RuleFunction;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** The functions in a folder of jars. They stay as first read, unless they are read again. */
public final class FunctionJars {
  static final String VARIABLE = "SLUICE_FUNCTIONS";

  /** Those of this process. */
  public static final FunctionJars INSTALLED =
      new FunctionJars(System.getenv().getOrDefault(VARIABLE, ""));

  record Installed(RuleFunction function, Declaration declaration) {}

  private final String folder;
  private @Nullable Map<String, Installed> functions;
  private String code = "";

  /** With an empty name, there are none. */
  public FunctionJars(String folder) {
    this.folder = folder;
  }

  /** By their names in upper case. */
  synchronized Map<String, Installed> functions() {
    return functions != null ? functions : readAgain();
  }

  synchronized Map<String, Installed> readAgain() {
    if (folder.isEmpty()) {
      return Map.of();
    }
    try (Stream<Path> files = Files.list(Path.of(folder))) {
      List<Path> jars = files.filter(file -> file.toString().endsWith(".jar")).sorted().toList();
      String found = digest(jars);
      if (functions == null || !found.equals(code)) {
        functions = load(jars, found);
        code = found;
      }
      return functions;
    } catch (InvalidRule e) {
      throw e;
    } catch (IOException | RuntimeException | ServiceConfigurationError | LinkageError e) {
      throw new InvalidRule(
          "The functions in %s cannot be loaded (%s)."
              .formatted(folder, Throwables.getRootCause(e)),
          VARIABLE
              + " must name a folder of jars that are built for Java 17, with their libraries.");
    }
  }

  /** Hashes only the files in the jars, so that rebuilding the same code gives the same digest. */
  private static String digest(List<Path> jars) throws IOException {
    Hasher hasher = Hashing.sha256().newHasher();
    for (Path jar : jars) {
      try (ZipFile zip = new ZipFile(jar.toFile())) {
        zip.stream()
            .filter(entry -> !entry.getName().matches(".*/|META-INF/(MANIFEST\\.MF|maven/.*)"))
            .sorted(Comparator.comparing(ZipEntry::getName))
            .forEach(entry -> hasher.putString(entry.getName(), UTF_8).putLong(entry.getCrc()));
      } catch (IOException e) {
        throw new IOException(jar.getFileName() + ": " + e.getMessage());
      }
    }
    return hasher.hash().toString().substring(0, 16);
  }

  /** The loader stays open, since compiled rules keep its classes. */
  private static Map<String, Installed> load(List<Path> jars, String code) throws IOException {
    URL[] urls = new URL[jars.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = jars.get(i).toUri().toURL();
    }
    ClassLoader loader = new URLClassLoader(urls, RuleFunction.class.getClassLoader());
    Map<String, Installed> byName = new HashMap<>();
    for (RuleFunction function : ServiceLoader.load(RuleFunction.class, loader)) {
      String name = function.name().toUpperCase(Locale.ROOT);
      Declaration declaration =
          new Declaration(
              List.copyOf(function.parameters()),
              requireNonNull(function.result(), name + " has no result type"),
              function.version(),
              code);
      Installed other = byName.put(name, new Installed(function, declaration));
      if (other != null) {
        throw new InvalidRule(
            "Both %s and %s are the function %s."
                .formatted(
                    other.function.getClass().getName(), function.getClass().getName(), name),
            "Remove one from " + VARIABLE + ", or rename it.");
      }
    }
    return Map.copyOf(byName);
  }
}
