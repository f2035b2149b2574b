package dev.sluice.planning.draft;

import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.Spelling;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Provenance;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.store.Stores;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Chooses the source's key that an entry's rows are found by, and reports what is against it. */
record KeyChoice(TableEntry entry, TableSchema source, Consumer<Problem> problems) {
  private static final Index NO_KEY = new Index("", false, false, List.of());

  /**
   * A unique index made only of the wanted columns, or any unique index if none are named. The
   * index in use is kept while it remains a key, even if the table gains others.
   */
  Optional<Index> index(List<String> wanted, @Nullable Plan previous) {
    if (goesWithoutKey(previous)) {
      if (entry.rules().mode() == RuleSet.Mode.MARKING) {
        problem(
            "deletes",
            source.name()
                + " has no key, so a deleted row cannot be told from an updated one, and marked.",
            "Add a primary key, or follow the table by an entry without deletes: mark.");
      }
      return Optional.of(NO_KEY);
    }
    List<String> unknown =
        wanted.stream().filter(name -> Column.indexOf(source.columns(), name) < 0).toList();
    if (!unknown.isEmpty()) {
      unknown.forEach(this::refuseUnknown);
      return Optional.empty();
    }
    List<String> inUse = previous == null ? List.of() : Column.names(previous.keyColumns());
    Predicate<String> allowed =
        name -> wanted.isEmpty() || wanted.stream().anyMatch(name::equalsIgnoreCase);
    Optional<Index> index =
        source.keys().stream()
            .filter(candidate -> candidate.columns().stream().allMatch(allowed))
            .min(Comparator.comparing(candidate -> !candidate.columns().equals(inUse)));
    if (index.isEmpty()
        && wanted.isEmpty()
        && source.indexes().stream().anyMatch(other -> other.unique() && !other.ordered())) {
      problem(
          "from",
          source.name()
              + " has a unique key, but as a hash or an expression, by which its rows cannot be read in order.",
          "Add a primary key, or an ordinary unique key on NOT NULL columns.");
    } else if (index.isEmpty() && wanted.isEmpty()) {
      problem(
          "from",
          source.name() + " has no primary key, and no unique key on NOT NULL columns.",
          previous != null && entry.sink() == null && entry.origin() instanceof Origin.Table
              ? "Add one again, or drop " + entry.to() + " to have it made anew without a key."
              : "Add one: Sluice finds each row's copy by its key.");
    } else if (index.isEmpty()) {
      problem(
          "key",
          "Two rows of " + source.name() + " could share the key " + wanted + ".",
          "Name the columns of a unique key on NOT NULL columns, or add such a key.");
    }
    return index;
  }

  /** The source's columns of these names, each checked for whether it can be part of a key. */
  List<Column> columns(List<String> names) {
    List<Column> key =
        names.stream()
            .map(name -> Column.find(source.columns(), name).orElseThrow())
            .distinct()
            .toList();
    key.forEach(this::check);
    return key;
  }

  /**
   * Tables, and sinks that hold no rows, accept a table without a key. An entry that has run keeps
   * its choice, since keyed changes cannot follow keyless ones, nor the reverse.
   */
  private boolean goesWithoutKey(@Nullable Plan previous) {
    return !Stores.holdsRows(entry.sink())
        && entry.origin() instanceof Origin.Table
        && entry.key().isEmpty()
        && (previous == null ? source.keys().isEmpty() : previous.keyless());
  }

  private void refuseUnknown(String name) {
    problem(
        "key",
        source.name() + " has no key column " + name + ".",
        Column.indexOf(Provenance.readable(source), name) >= 0
            ? "Give it a column, as in `set: {shard: " + name + "}`, and put that in the key."
            : Spelling.hint(name, Column.names(source.columns())));
  }

  private void check(Column column) {
    String name = column.name();
    if (column.nullable()) {
      problem(
          "key",
          "The key column " + name + " of " + source.name() + " can be NULL.",
          "Choose NOT NULL columns.");
    }
    if (entry.rules().omits(name)) {
      problem(
          "omit." + name,
          "The key column " + name + " is omitted.",
          "Keep it, or name another unique key under key.");
    } else if (entry.rules().maskOf(name).isPresent()) {
      problem(
          "mask",
          "The key column "
              + name
              + " of "
              + source.name()
              + " is masked, and Sluice stores and shows keys as they are.",
          "Name another unique key under key, or leave the table out.");
    }
    if (column.type().labels().stream().anyMatch(column.type()::garbles)) {
      problem(
          "key",
          "The server cannot tell the labels of the key column " + name + " exactly.",
          "Name another unique key under key.");
    }
    for (RuleSet.Rule rule : entry.rules().set()) {
      if (rule.name().equalsIgnoreCase(name)) {
        problem(
            "set." + rule.name(),
            "The set rule " + rule.name() + " changes the key, so two rows could become one.",
            "Set a new column to the cleaned value, or name another unique key under key.");
      }
    }
  }

  private void problem(String part, String cause, String remedy) {
    problems.accept(entry.problem(part, cause, remedy));
  }
}
