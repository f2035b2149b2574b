package dev.sluice.planning.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.store.StoreSchema;
import java.util.Locale;

/** Names the tables in the sluice database that a pipeline's entries fill for its views. */
public final class PrivateTables {
  private PrivateTables() {}

  static TableName copy(TableName source, String pipeline) {
    return name(StoreSchema.COPY, source, pipeline);
  }

  /** Of an entry with one-per, by its target. */
  public static TableName unfiltered(TableName target, String pipeline) {
    return name(StoreSchema.UNFILTERED, target, pipeline);
  }

  private static TableName name(String kind, TableName of, String pipeline) {
    String name = Ascii.truncate(of.table().toLowerCase(Locale.ROOT).replaceAll("\\W", ""), 40, "");
    return new TableName(
        StoreSchema.DATABASE,
        kind
            + name
            + "_"
            + Hashing.sha256().hashString(pipeline + " " + of, UTF_8).toString().substring(0, 8));
  }
}
