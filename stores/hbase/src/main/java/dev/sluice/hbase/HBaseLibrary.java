package dev.sluice.hbase;

import com.google.common.base.Throwables;
import dev.sluice.core.problem.Refusal;
import dev.sluice.store.RowStore;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** HBase's client, from a folder of jars that is read when it is first needed. */
public final class HBaseLibrary {
  private static final String VARIABLE = "SLUICE_HBASE";
  private static final String REMEDY =
      "Run bin/build-hbase in a clone of this release. Anywhere but in that clone, and on each Storm supervisor, set "
          + VARIABLE
          + " to a copy of the folder that it prints.";

  /** That of this process. */
  public static final HBaseLibrary INSTALLED =
      new HBaseLibrary(System.getenv().getOrDefault(VARIABLE, ""));

  private final String folder;
  private @Nullable Connector connector;

  HBaseLibrary(String folder) {
    this.folder = folder;
  }

  /**
   * Asks nothing of HBase.
   *
   * @throws Refusal if this process lacks the client, or a file that the options name
   */
  public void require(HBaseOptions options) {
    connector();
    options.access().resolved();
  }

  public RowStore connect(HBaseOptions options) {
    return connector().connect(options.access().resolved(), options.family());
  }

  private synchronized Connector connector() {
    if (connector == null) {
      try {
        connector =
            ServiceLoader.load(Connector.class, new Apart(jars()))
                .findFirst()
                .orElseThrow(() -> new Refusal("HBase's client is not installed here.", REMEDY));
      } catch (IOException | ServiceConfigurationError | LinkageError e) {
        throw new Refusal(
            "HBase's client cannot be loaded from %s (%s)."
                .formatted(folder, Throwables.getRootCause(e)),
            REMEDY);
      }
    }
    return connector;
  }

  private URL[] jars() throws IOException {
    List<URL> jars = new ArrayList<>();
    if (!folder.isEmpty() && Files.isDirectory(Path.of(folder))) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(Path.of(folder), "*.jar")) {
        for (Path jar : files) {
          jars.add(jar.toUri().toURL());
        }
      }
    }
    return jars.toArray(URL[]::new);
  }

  /** Shares only Sluice's own classes and the log, so Hadoop's libraries and Storm's never meet. */
  private static final class Apart extends URLClassLoader {
    Apart(URL[] jars) {
      super(jars, ClassLoader.getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      return (name.startsWith("dev.sluice.") && !name.startsWith("dev.sluice.hbase.client."))
              || name.startsWith("org.slf4j.")
          ? HBaseLibrary.class.getClassLoader().loadClass(name)
          : super.findClass(name);
    }
  }
}
