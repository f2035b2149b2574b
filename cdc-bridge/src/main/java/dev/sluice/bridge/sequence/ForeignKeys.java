package dev.sluice.bridge.sequence;

import dev.sluice.core.lane.Lookup;
import dev.sluice.core.plan.Admission;
import dev.sluice.core.plan.ForeignKey;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Parent;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.core.value.Key;
import dev.sluice.database.Dialect;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * What a plan's cascading foreign keys can do to its source table, and which can be followed by
 * value.
 */
public record ForeignKeys(Plan plan) {
  /** One of the source table's own foreign keys, whose values the target has unchanged. */
  public record Link(
      ForeignKey key, TableSchema parent, List<Column> columns, List<Column> referenced) {
    /**
     * Whether the cascade leaves rows that the target may not have yet, because a keep rule dropped
     * them.
     */
    public boolean mayBringRows(Plan plan, boolean onDelete) {
      return (onDelete ? key.onDelete() : key.onUpdate()) == ForeignKey.Action.SET_NULL
          && plan.carried().stream()
              .anyMatch(
                  column ->
                      (column.generated() || columns.contains(column))
                          && plan.rules().mayFilterBy(column.name()));
    }

    /** The value that SET NULL leaves. */
    public Key nulls() {
      return new Key(new Object[columns.size()]);
    }

    /** Whether a value that the parent lacks is the only trace that a deleted row leaves. */
    boolean refersToKey() {
      return parent.indexes().stream()
          .anyMatch(
              index ->
                  index.unique()
                      && Admission.fold(key.referenced())
                          .containsAll(Admission.fold(index.columns()))
                      && index.ordered());
    }
  }

  /** What reaches the source table through other tables, from the least to the most work. */
  enum Reach {
    NOTHING,
    /** Rows of its parents are deleted. */
    ORPHANS,
    ANY_ROW
  }

  /** Rows of a table are deleted, or, if columns are named, have those changed. */
  private record Effect(TableName table, List<String> changed) {}

  public List<Link> links() {
    return plan.parents().stream()
        .flatMap(
            parent ->
                Objects.requireNonNullElse(parent.keys(), List.<ForeignKey>of()).stream()
                    .filter(this::isOwn)
                    .flatMap(key -> link(parent, key).stream()))
        .toList();
  }

  /** Every way in which the plan's rows can be deferred. */
  public List<Lookup> lookups() {
    List<Lookup> lookups = new ArrayList<>(List.of(Lookup.byKey(plan)));
    for (Link link : links()) {
      lookups.add(new Lookup(Lookup.Side.TARGET, link.columns));
      lookups.add(new Lookup(Lookup.Side.SOURCE, link.columns));
    }
    return lookups;
  }

  boolean isOwn(ForeignKey key) {
    return key.child().equalsIgnoreCase(plan.source().name());
  }

  Optional<Link> link(Parent parent, ForeignKey key) {
    TableSchema schema = parent.schema();
    if (schema == null || schema.versioned() || plan.keyless()) {
      return Optional.empty();
    }
    List<Column> columns = new ArrayList<>();
    List<Column> referenced = new ArrayList<>();
    for (int i = 0; i < key.columns().size(); i++) {
      String name = key.columns().get(i);
      Column own = Column.find(plan.carried(), name).orElse(null);
      Column stored =
          plan.outputOf(name)
              .filter(Output::copies)
              .flatMap(output -> Column.find(plan.target().columns(), output.name()))
              .orElse(null);
      Column theirs = Column.find(schema.columns(), key.referenced().get(i)).orElse(null);
      if (own == null
          || stored == null
          || theirs == null
          || !areAlike(own.type(), comparedAs(stored, own))
          || !areAlike(own.type(), theirs.type())) {
        return Optional.empty();
      }
      columns.add(own);
      referenced.add(theirs);
    }
    return Optional.of(new Link(key, schema, columns, referenced));
  }

  /** What goes on to the source table once this foreign key has acted on its own table. */
  Reach beyond(ForeignKey key, boolean onDelete) {
    Reach reach = Reach.NOTHING;
    Set<Effect> seen = new HashSet<>();
    Deque<Effect> effects = new ArrayDeque<>(List.of(effect(key, onDelete)));
    while (!effects.isEmpty()) {
      Effect effect = effects.pop();
      boolean deletes = effect.changed.isEmpty();
      for (ForeignKey next : seen.add(effect) ? keysTo(effect.table) : List.<ForeignKey>of()) {
        if (deletes
            ? next.onDelete() == ForeignKey.Action.NONE
            : next.onUpdate() == ForeignKey.Action.NONE
                || Collections.disjoint(effect.changed, Admission.fold(next.referenced()))) {
          continue;
        }
        if (isOwn(next)) {
          if (!deletes
              || links().stream().noneMatch(link -> link.key.equals(next) && link.refersToKey())) {
            return Reach.ANY_ROW;
          }
          reach = Reach.ORPHANS;
        }
        effects.add(effect(next, deletes));
      }
    }
    return reach;
  }

  private static Effect effect(ForeignKey key, boolean onDelete) {
    return new Effect(
        key.child(),
        onDelete && key.onDelete() == ForeignKey.Action.CASCADE
            ? List.of()
            : Admission.fold(key.columns()));
  }

  /** A foreign key may spell its parent in another letter case. */
  private List<ForeignKey> keysTo(TableName table) {
    return plan.parents().stream()
        .filter(parent -> parent.table().equalsIgnoreCase(table))
        .flatMap(
            parent -> Objects.requireNonNullElse(parent.keys(), List.<ForeignKey>of()).stream())
        .toList();
  }

  /** The type as which the target compares a column. Text goes by the target's own collation. */
  private ColumnType comparedAs(Column stored, Column own) {
    return own.type().family() == Family.TEXT
        ? stored.type()
        : Dialect.of(plan).columns().formOf(stored.type(), own.type());
  }

  /** Whether a value of one type finds the same rows in a column of the other. */
  private static boolean areAlike(ColumnType one, ColumnType other) {
    return one.family() == other.family()
        && switch (one.family()) {
          case INTEGER, DECIMAL, BYTES -> true;
          case TEXT -> Objects.equals(one.collation(), other.collation());
          case TEMPORAL -> one.sql() == other.sql();
          case PRINTED -> one.labels().isEmpty() && one.equals(other);
          case REAL -> false;
        };
  }
}
