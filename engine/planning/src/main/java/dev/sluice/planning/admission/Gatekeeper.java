package dev.sluice.planning.admission;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Admission;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.SeenDdl;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Glob;
import dev.sluice.database.Catalog;
import dev.sluice.database.Session;
import dev.sluice.database.store.Admissions;
import dev.sluice.database.store.Store;
import dev.sluice.planning.ownership.Ownership;
import dev.sluice.planning.source.SourceTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers what a {@link Gate} needs from the two servers, and keeps what it decides. */
public record Gatekeeper(Pipeline pipeline, Session source, Store store) {
  /** Writes nothing. */
  public Admission decide(
      TableEntry entry, SourceTable table, SeenDdl ddl, @Nullable Plan previous) {
    Supplier<Predicate<String>> elsewhere = Suppliers.memoize(() -> hiddenByOthers(entry));
    Gate gate = new Gate(entry, table, last(entry, table, previous, elsewhere));
    if (entry.descent().patterns().stream()
        .flatMap(pattern -> pattern.rules().set().stream())
        .anyMatch(rule -> elsewhere.get().test(Admission.fold(rule.name())))) {
      gate.hideWithPattern();
    }
    gate.follow(ddl);
    // A new shard may have been created like another shard, whose columns have changed since its
    // last plan.
    if (!ddl.complete()
        && previous != null
        && !leavesOutOnlyUnread(entry)
        && (previous.source().name().equals(table.schema().name())
            || (entry.origin() instanceof Origin.Shards && stored(entry).isEmpty()))) {
      gate.guessRenames(previous.source().columns());
    }

    Admission own = gate.decide(name -> elsewhere.get().test(name));
    return entry.isCopy() ? own.holdingBack(heldBackByOthers(entry, table, ddl)) : own;
  }

  /**
   * Whether it is the views' copy of a table of which no entry hides anything. A guess would then
   * stop views, to guard columns that they merely do not read.
   */
  private boolean leavesOutOnlyUnread(TableEntry entry) {
    return entry.isCopy()
        && Stream.concat(pipeline.written().stream(), pipeline.undeployed().stream())
            .filter(other -> other.rules().concealsAny() || !other.rules().set().isEmpty())
            .noneMatch(other -> other.mayRead(entry.from()));
  }

  /** A view must not be a way around the gate of an entry that has run on its table. */
  private List<String> heldBackByOthers(TableEntry copy, SourceTable table, SeenDdl ddl) {
    List<String> names = new ArrayList<>();
    for (TableEntry other : Iterables.concat(pipeline.tables(), pipeline.undeployed())) {
      if (!other.isCopy() && other.from().equals(copy.from()) && stored(other).isPresent()) {
        Plan theirs = store.targetStates().plan(other.name()).orElse(null);
        boolean seen = theirs != null && theirs.source().columns().equals(table.schema().columns());
        names.addAll(decide(other, table, seen ? SeenDdl.UNKNOWN : ddl, theirs).heldBack());
      }
    }
    return names.stream().filter(name -> !copy.rules().omits(name)).toList();
  }

  /**
   * Stores an admission. A first run accepts the columns of all shards, since shards are planned
   * one by one.
   */
  public void save(TableEntry entry, Admission admission, @Nullable Plan previous) {
    Admission saved = admission;
    if (previous == null
        && entry.origin() instanceof Origin.Shards shards
        && admission.heldBack().isEmpty()) {
      saved =
          admission.withKnown(
              new Catalog(source)
                  .describe(Set.copyOf(shards.found())).values().stream()
                      .flatMap(shard -> Column.names(shard.columns()).stream())
                      .toList());
      Admission shared = Gate.taking(saved.known(), entry.rules());
      pipeline.tables().stream()
          .filter(other -> other.hasTargetOf(entry) && stored(other).isEmpty())
          .forEach(other -> store.admissions().orElseThrow().save(other.name(), shared));
    }
    if (!stored(entry).equals(Optional.of(saved))) {
      store.admissions().orElseThrow().save(entry.name(), saved);
    }
  }

  /**
   * For a table that stops. Stores its suspect columns, so that commands do not show them, and
   * forgets names removed from {@code admit}, so that the user can admit them again.
   */
  public void saveSuspects(TableEntry entry, Admission decided) {
    stored(entry)
        .ifPresent(
            last -> {
              Admission stricter = last.strictAs(decided);
              if (!stricter.equals(last)) {
                store.admissions().orElseThrow().save(entry.name(), stricter);
              }
            });
  }

  public Optional<Admission> stored(TableEntry entry) {
    return store.admissions().flatMap(admissions -> admissions.of(entry.name()));
  }

  /** The admission that the entry last ran under, or the best substitute for it. */
  private Admission last(
      TableEntry entry,
      SourceTable table,
      @Nullable Plan previous,
      Supplier<Predicate<String>> elsewhere) {
    Admission first = Gate.taking(Column.names(table.schema().columns()), entry.rules());
    boolean sharded = entry.origin() instanceof Origin.Shards;
    if (entry.readsTopic()
        || (previous != null
            && !sharded
            && !previous.source().name().equals(table.schema().name()))) {
      // The user declared these columns, or named this new source table, so accept them all.
      return first.withLeftovers(stored(entry).map(Admission::leftovers).orElse(List.of()));
    }
    return stored(entry)
        .or(
            () ->
                Optional.ofNullable(entry.descent().droppedFrom())
                    .or(
                        () ->
                            Optional.ofNullable(entry.onePer())
                                .map(onePer -> onePer.target().toString()))
                    .flatMap(name -> store.admissions().flatMap(all -> all.of(name)))
                    .map(theirs -> theirs.withLeftovers(List.of())))
        .or(() -> sharded ? ofOtherShards(entry) : Optional.empty())
        .or(() -> Optional.ofNullable(previous).map(Gatekeeper::impliedBy))
        .or(() -> ofCreatedTarget(entry, first))
        .orElseGet(
            () ->
                cameLate(entry)
                    ? first.withKnown(
                        first.known().stream()
                            .filter(elsewhere.get().negate().or(entry.rules()::sets))
                            .toList())
                    : first);
  }

  /** All columns of a table that joins a running pattern are new. */
  private boolean cameLate(TableEntry entry) {
    return entry.descent().own() == null
        && entry.descent().patterns().stream()
            .anyMatch(
                pattern ->
                    store
                        .rosters()
                        .flatMap(rosters -> rosters.of(pipeline.name(), pattern.name()))
                        .filter(roster -> !roster.first().contains(entry.from()))
                        .isPresent());
  }

  /** Format 1 stored no admission, and held nothing back. */
  static Admission impliedBy(Plan plan) {
    List<String> dropped = plan.rules().omit();
    return Gate.taking(
        Stream.concat(Column.names(plan.source().columns()).stream(), dropped.stream()).toList(),
        plan.rules());
  }

  /**
   * A new shard copies the columns that any other shard copies, and suspects those that any
   * suspects.
   */
  private Optional<Admission> ofOtherShards(TableEntry entry) {
    return store.admissions().stream()
        .flatMap(admissions -> admissions.startingWith(entry.namePrefix()).stream())
        .map(Admissions.Row::admission)
        .reduce(Admission::merge);
  }

  /**
   * If the sluice database is lost, a target that Sluice created still shows which columns were
   * copied.
   */
  private Optional<Admission> ofCreatedTarget(TableEntry entry, Admission first) {
    Catalog catalog = new Catalog(store.session());
    return catalog
        .table(entry.to())
        .filter(target -> Ownership.isCreated(catalog, target.name()))
        .map(
            target ->
                first.withKnown(
                    first.known().stream()
                        .filter(
                            name ->
                                first.hidden().contains(name)
                                    || Column.indexOf(
                                            target.columns(), entry.rules().targetName(name))
                                        >= 0)
                        .toList()));
  }

  /** The names that the file's other entries hide or suspect, deployed or not. */
  private Predicate<String> hiddenByOthers(TableEntry entry) {
    Set<String> written = new HashSet<>();
    Set<String> others = new HashSet<>();
    for (TableEntry other : Iterables.concat(pipeline.tables(), pipeline.undeployed())) {
      if (!other.hasTargetOf(entry) && !other.isCopy()) {
        written.addAll(other.rules().omit());
        other.rules().mask().forEach(each -> written.add(each.column()));
        others.add(other.destination());
      }
    }
    Set<String> names = new HashSet<>();
    for (Admissions.Row row : store.admissions().map(Admissions::hiding).orElse(List.of())) {
      if (others.contains(row.target())
          || others.contains(row.target().replaceFirst("(?s) from .*", ""))) {
        Admission theirs = row.admission();
        names.addAll(theirs.hidden());
        Admission.fold(theirs.heldBack()).stream().filter(theirs::suspects).forEach(names::add);
      }
    }
    return name -> names.contains(name) || Glob.anyMatches(written, name);
  }
}
