package dev.sluice.planning.source;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.report.BridgeReport;
import dev.sluice.core.report.TableReport;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.Catalog;
import dev.sluice.database.Session;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.StoreSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the names in a pipeline: spells them as the servers do where the file differs only in
 * letter case, and gives each shard, and each table of a pattern, an entry of its own.
 */
public final class TableNames {
  private TableNames() {}

  /** It may have been resolved before. */
  public static Pipeline resolve(Pipeline pipeline, Servers servers) {
    Catalog source = new Catalog(servers.source());
    return resolve(
        pipeline,
        Tables.of(servers.source()),
        servers.store(),
        source::columnNames,
        dropped -> filtered(dropped, source),
        source);
  }

  /** For commands that do not need the source to be up: its tables are those last reported. */
  public static Pipeline resolveAsReported(Pipeline pipeline, Store store) {
    List<TableReport> reported =
        (store.hasSchema()
                ? store.bridges().report(pipeline.name())
                : Optional.<BridgeReport>empty())
            .map(BridgeReport::tables)
            .orElse(List.of());
    Set<String> names = reported.stream().map(TableReport::target).collect(toSet());
    Pipeline resolved =
        resolve(
            pipeline,
            new Tables(
                reported.stream().map(TableReport::source).distinct().toList(), false, false),
            store,
            any -> ImmutableListMultimap.of(),
            dropped -> dropped.stream().filter(entry -> names.contains(entry.name())).toList(),
            null);
    // Only the bridge knows which tables are views of the source, and what those read.
    Set<String> selects =
        reported.stream()
            .filter(table -> table.source().equals(Origin.Select.SOURCE))
            .map(TableReport::target)
            .collect(toSet());
    Map<Boolean, List<TableEntry>> tables =
        resolved.tables().stream()
            .filter(entry -> names.isEmpty() || !entry.isCopy())
            .collect(Collectors.partitioningBy(entry -> selects.contains(entry.name())));
    Stream<TableEntry> copies =
        reported.stream()
            .filter(
                table -> table.target().startsWith(StoreSchema.DATABASE + "." + StoreSchema.COPY))
            .map(
                table ->
                    TableEntry.of(
                        table.source(),
                        TableName.parse(table.target()).orElseThrow(),
                        RuleSet.NONE));
    Stream<TableEntry> views =
        tables.getOrDefault(true, List.of()).stream()
            .map(entry -> entry.withTables(entry.from(), Origin.Select.of(""), entry.to()));
    return resolved.resolved(
        Stream.concat(tables.getOrDefault(false, List.of()).stream(), copies).toList(),
        Stream.concat(resolved.views().stream(), views).toList(),
        resolved.notes());
  }

  /** Stores which tables each pattern has taken, so that later ones are known to be new. */
  public static void enrol(Pipeline pipeline, Servers servers) {
    if (pipeline.written().stream().anyMatch(TableEntry::isPattern)) {
      Catalog source = new Catalog(servers.source());
      new Newcomers(
              pipeline,
              source.tables(),
              new Catalog(servers.store().session()).tables(),
              servers.store(),
              source::columnNames)
          .enrol();
    }
  }

  private static Pipeline resolve(
      Pipeline pipeline,
      Tables sources,
      Store store,
      Function<Set<TableName>, ListMultimap<TableName, String>> columns,
      UnaryOperator<List<TableEntry>> worthRunning,
      @Nullable Catalog source) {
    Tables targets = Tables.of(store.session());
    List<TableName> written =
        Stream.concat(pipeline.written().stream(), pipeline.undeployed().stream())
            .map(TableEntry::to)
            .toList();
    UnaryOperator<List<TableEntry>> spelt =
        entries ->
            entries.stream()
                .filter(entry -> !entry.isPattern())
                .flatMap(entry -> resolve(entry, sources, spellTarget(entry, written, targets)))
                .toList();
    Patterns patterns =
        new Patterns(
            pipeline,
            new Newcomers(pipeline, sources.all, targets.all, store, columns),
            targets::spellExactly,
            store);
    List<TableEntry> entries =
        patterns.expand(spelt.apply(pipeline.written()), spelt.apply(pipeline.undeployed()));
    Map<Boolean, List<TableEntry>> dropped =
        entries.stream()
            .flatMap(entry -> Lineage.dropped(entry, targets::spellExactly).stream())
            .collect(
                Collectors.partitioningBy(
                    entry ->
                        entry.descent().binding().keep().isEmpty()
                            && !entry.descent().patterns().isEmpty()));
    List<TableEntry> all = new ArrayList<>(entries);
    all.addAll(dropped.getOrDefault(false, List.of()));
    all.addAll(worthRunning.apply(dropped.getOrDefault(true, List.of())));
    List<TableEntry> running = patterns.withoutRivals(all);
    ViewEntries views = new ViewEntries(pipeline, new ViewSource(sources, source), running);
    return pipeline.resolved(views.tables(), views.views(), patterns.notes(running, targets.all));
  }

  /** The catalog is absent for commands that do not ask the source. */
  private record ViewSource(Tables tables, @Nullable Catalog catalog)
      implements ViewEntries.Source {
    @Override
    public TableName spell(TableName name) {
      return tables.spell(name);
    }

    @Override
    public Optional<String> definition(TableName name) {
      return catalog == null || tables.all.contains(name)
          ? Optional.empty()
          : catalog.definition(name);
    }

    @Override
    public List<String> keyOf(TableName table) {
      return Optional.ofNullable(catalog)
          .flatMap(source -> source.table(table))
          .map(
              schema ->
                  schema.keys().isEmpty()
                      ? List.of(schema.columns().get(0).name())
                      : schema.keys().get(0).columns())
          .orElse(List.of());
    }
  }

  /** A table to which none of its pattern's keep rules applies drops no row. */
  private static List<TableEntry> filtered(List<TableEntry> entries, Catalog source) {
    ListMultimap<TableName, String> columns =
        source.columnNames(entries.stream().map(TableEntry::from).collect(toSet()));
    return entries.stream()
        .filter(entry -> columns.get(entry.from()).stream().anyMatch(entry.rules()::mayFilterBy))
        .toList();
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
    return exact ? targets.spellExactly(to) : targets.spell(to);
  }

  /**
   * A server's tables.
   *
   * @param caseBlind whether two names that differ in letter case are one table's
   */
  private record Tables(List<TableName> all, boolean foldsCase, boolean caseBlind) {
    static Tables of(Session session) {
      boolean folds = session.server().foldsNames();
      return new Tables(
          new Catalog(session).tables(),
          folds,
          folds && session.dialect().kind() == Account.Kind.MYSQL);
    }

    TableName spellExactly(TableName name) {
      return caseBlind ? spell(name) : folded(name);
    }

    private TableName folded(TableName name) {
      return foldsCase && !all.contains(name)
          ? new TableName(
              name.database().toLowerCase(Locale.ROOT), name.table().toLowerCase(Locale.ROOT))
          : name;
    }

    TableName spell(TableName name) {
      List<TableName> alike = all.stream().filter(name::equalsIgnoreCase).toList();
      return alike.size() == 1 ? alike.get(0) : folded(name);
    }
  }
}
