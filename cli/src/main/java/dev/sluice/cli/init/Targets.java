package dev.sluice.cli.init;

import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.store.StoreSchema;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the clean copy of each chosen table goes. */
final class Targets {
  private static final int LONGEST_DATABASE_NAME = 64;

  private Targets() {}

  static String usualDatabase(TableSchema source) {
    return source.name().database() + "_clean";
  }

  /** Gives each source a target of the same name, in this database or else in the usual one. */
  static List<Outline.Table> pair(
      List<TableSchema> sources, @Nullable String database, boolean oneServer) {
    List<Outline.Table> paired = new ArrayList<>();
    for (TableSchema source : sources) {
      TableName target =
          new TableName(database != null ? database : usualDatabase(source), source.name().table());
      if (!isUsable(target.database()) || (oneServer && target.equalsIgnoreCase(source.name()))) {
        throw new Refusal(
            "The clean copy of " + source.name() + " cannot be " + target + ".",
            "Give --to-database a name of 1 to 64 characters, other than the source's and sluice.");
      }
      paired.add(new Outline.Table(source, target));
    }
    return paired;
  }

  /** A problem for each target that the source's server has already. */
  static List<Problem> taken(Outline outline, TableChoice choice) {
    return outline.tables().stream()
        .map(Outline.Table::target)
        .filter(choice::exists)
        .map(
            target ->
                new Problem(
                    0,
                    target + " exists already, and is refused if it holds rows.",
                    "Change its entry's to, or add adopt: true, which deletes the rows that the rules do not give."))
        .toList();
  }

  private static boolean isUsable(String database) {
    return !database.isBlank()
        && database.length() <= LONGEST_DATABASE_NAME
        && !database.equals(StoreSchema.DATABASE);
  }
}
