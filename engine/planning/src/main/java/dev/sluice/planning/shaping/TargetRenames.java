package dev.sluice.planning.shaping;

import com.google.common.base.Suppliers;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Admission;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.SeenDdl;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.planning.draft.Draft;
import dev.sluice.planning.source.RenameGuess;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the renames, in the source or in the rules, that the target should follow, and applies them
 * to its schema.
 */
record TargetRenames(Map<String, String> newNames) {
  /**
   * A column is renamed if the rules no longer give its name, and the target lacks the new one. A
   * wrong guess costs nothing, since a reconcile then writes the right values.
   *
   * @param keyOnly for a sink, which must be told of a new name, and where the target needs the old
   *     one
   */
  static TargetRenames of(
      TableEntry entry,
      Draft draft,
      TableSchema target,
      @Nullable Plan previous,
      SeenDdl ddl,
      Set<String> sharedNames,
      boolean keyOnly) {
    Map<String, String> newNames = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (previous == null) {
      return new TargetRenames(newNames);
    }
    Supplier<RenameGuess> guess =
        Suppliers.memoize(
            () -> new RenameGuess(previous.source().columns(), draft.source().columns()));
    boolean guessing = !ddl.complete() && !(entry.origin() instanceof Origin.Topic);
    for (Column column : draft.source().columns()) {
      String name = column.name();
      String stored = draft.productOf(name).map(product -> product.column().name()).orElse(null);
      if (stored == null || Column.indexOf(target.columns(), stored) >= 0) {
        continue;
      }
      Optional<String> former = formerKeyName(name, draft, previous);
      if (former.isEmpty() && (!keyOnly || draft.key().contains(column))) {
        former = previous.outputOf(name).map(Output::source);
      }
      if (former.isEmpty() && !keyOnly) {
        former =
            Optional.ofNullable(ddl.origins().get(Admission.fold(name)))
                .or(() -> guessing ? guess.get().formerName(name) : Optional.empty())
                .filter(old -> !sharedNames.contains(Admission.fold(old)));
      }
      former
          .filter(old -> !entry.rules().omits(old))
          .flatMap(old -> previous.outputOf(old).or(() -> previous.output(old)))
          .filter(output -> draft.product(output.name()).isEmpty())
          .flatMap(output -> Column.find(target.columns(), output.name()))
          .ifPresent(old -> newNames.putIfAbsent(old.name(), stored));
    }
    return new TargetRenames(newNames);
  }

  /**
   * A key column was renamed if its name left the source as a new one took its place in the key.
   */
  private static Optional<String> formerKeyName(String name, Draft draft, Plan previous) {
    int position = Column.indexOf(draft.key(), name);
    return position < 0
            || previous.keySize() != draft.keySize()
            || Column.indexOf(previous.source().columns(), name) >= 0
        ? Optional.empty()
        : Optional.of(previous.keyColumns().get(position).name())
            .filter(old -> Column.indexOf(draft.source().columns(), old) < 0);
  }

  String formerName(String name) {
    return newNames.keySet().stream()
        .filter(old -> name.equalsIgnoreCase(newNames.get(old)))
        .findFirst()
        .orElse(name);
  }

  TableSchema apply(TableSchema table) {
    return table.reshaped(
        table.columns().stream()
            .map(
                column ->
                    new Column(
                        newName(column.name()), column.type(), column.nullable(), column.fill()))
            .toList(),
        table.indexes().stream().map(this::apply).toList());
  }

  private Index apply(Index index) {
    List<Index.Part> parts =
        index.parts().stream()
            .map(part -> new Index.Part(newName(part.column()), part.prefix()))
            .toList();
    return new Index(index.name(), index.unique(), index.ordered(), parts);
  }

  private String newName(String name) {
    return newNames.getOrDefault(name, name);
  }
}
