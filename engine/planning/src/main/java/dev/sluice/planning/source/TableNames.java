package dev.sluice.planning.source;

import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.report.BridgeReport;
import dev.sluice.core.report.TableReport;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.Catalog;
import dev.sluice.database.Session;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Resolves the names in a pipeline: spells them as the servers do where the file differs only in
 * letter case, and gives each shard an entry of its own.
 */
public final class TableNames {
  private TableNames() {}

  /** It may have been resolved before. */
  public static Pipeline resolve(Pipeline pipeline, Servers servers) {
    return resolve(pipeline, Tables.of(servers.source()), Tables.of(servers.store().session()));
  }

  /** For commands that do not need the source to be up: its tables are those last reported. */
  public static Pipeline resolveAsReported(Pipeline pipeline, Store store) {
    List<TableName> sources =
        (store.hasSchema()
                ? store.bridges().report(pipeline.name())
                : Optional.<BridgeReport>empty())
            .stream()
                .flatMap(report -> report.tables().stream())
                .map(TableReport::source)
                .distinct()
                .toList();
    return resolve(pipeline, new Tables(sources, false), Tables.of(store.session()));
  }

  private static Pipeline resolve(Pipeline pipeline, Tables sources, Tables targets) {
    List<TableName> written =
        Stream.concat(pipeline.tables().stream(), pipeline.undeployed().stream())
            .map(TableEntry::to)
            .toList();
    return pipeline.with(
        pipeline.tables().stream()
            .flatMap(entry -> resolve(entry, sources, spellTarget(entry, written, targets)))
            .distinct()
            .toList(),
        pipeline.undeployed().stream()
            .map(
                entry ->
                    entry.withTables(
                        entry.from(), entry.origin(), spellTarget(entry, written, targets)))
            .toList());
  }

  /** A pattern that matches nothing stays, so that planning it says so. */
  private static Stream<TableEntry> resolve(TableEntry entry, Tables sources, TableName target) {
    if (!(entry.origin() instanceof Origin.Shards shards)) {
      return Stream.of(entry.withTables(sources.spell(entry.from()), entry.origin(), target));
    }
    List<TableName> found = shards.pattern().among(sources.all);
    Origin origin = new Origin.Shards(shards.pattern(), shards.uniqueKeys(), found);
    return (found.isEmpty() ? List.of(shards.pattern().written()) : found)
        .stream().map(shard -> entry.withTables(shard, origin, target));
  }

  /**
   * Adopting deletes rows, so it takes the table only as the user spelt it, or as the server folds
   * it. So does an entry whose target differs from another's in letter case alone.
   */
  private static TableName spellTarget(TableEntry entry, List<TableName> written, Tables targets) {
    TableName to = entry.to();
    boolean exact =
        entry.adopt()
            || written.stream().anyMatch(other -> other.equalsIgnoreCase(to) && !other.equals(to));
    return exact && !targets.foldsCase ? to : targets.spell(to);
  }

  private record Tables(List<TableName> all, boolean foldsCase) {
    static Tables of(Session session) {
      return new Tables(
          new Catalog(session).tables(),
          !session.first("SELECT @@lower_case_table_names").orElseThrow().equals("0"));
    }

    TableName spell(TableName name) {
      List<TableName> alike = all.stream().filter(name::equalsIgnoreCase).toList();
      if (alike.size() == 1) {
        return alike.get(0);
      }
      return foldsCase
          ? new TableName(
              name.database().toLowerCase(Locale.ROOT), name.table().toLowerCase(Locale.ROOT))
          : name;
    }
  }
}
