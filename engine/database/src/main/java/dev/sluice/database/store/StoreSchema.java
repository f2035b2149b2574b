package dev.sluice.database.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.Session;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Creates the {@code sluice} database, and checks its format version. Each format only adds tables
 * to the one before, so the same script upgrades it.
 */
public final class StoreSchema {
  public static final String DATABASE = "sluice";

  /** Starts the name of a source table's private copy, which views read. */
  public static final String COPY = "copy_";

  /** Starts the name of the private table that has the duplicates of an entry with one-per. */
  public static final String UNFILTERED = "all_";

  static final int FORMAT = 3;

  private StoreSchema() {}

  /** The database's format, or 0 if it is not there. Refuses one that a newer release made. */
  static int format(Session session) {
    if (session
        .first(
            "SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = 'sluice' AND TABLE_NAME = 'format'")
        .isEmpty()) {
      return 0;
    }
    int format =
        session.first("SELECT MAX(version) FROM sluice.format").map(Integer::parseInt).orElse(0);
    if (format > FORMAT) {
      throw new Refusal(
          "A newer Sluice made the target's sluice database, in format "
              + format
              + ", and this one reads up to "
              + FORMAT
              + ".",
          "Upgrade this Sluice.");
    }
    return format;
  }

  /** The version is written last, so an interrupted run is simply repeated. */
  public static void create(Session session) {
    if (format(session) == FORMAT) {
      return;
    }
    try {
      String script =
          Resources.toString(
              Resources.getResource(StoreSchema.class, session.dialect().schemaScript()), UTF_8);
      Splitter.on(";\n").trimResults().omitEmptyStrings().split(script).forEach(session::execute);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
