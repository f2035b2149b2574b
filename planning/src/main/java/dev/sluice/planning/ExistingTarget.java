package dev.sluice.planning;

import static java.util.stream.Collectors.toSet;

import dev.sluice.core.pipeline.Problem;
import dev.sluice.core.pipeline.Refusal;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.planning.cleaning.Fit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Fits a target that exists to a draft. What changed since the previous plan is carried over:
 * columns are added, widened or made nullable, and never dropped or narrowed. What the user shaped
 * otherwise from the start stays so.
 */
final class ExistingTarget {
  private final TableEntry entry;
  private final Draft draft;
  private final TableSchema target;
  private final @Nullable Plan previous;
  private final Function<Column, String> attributes;
  private final List<Column> columns;
  private final List<String> alterations = new ArrayList<>();
  private final List<Problem> problems = new ArrayList<>();

  /**
   * Prepares to alter the target.
   *
   * @param attributes gives a target column's default, comment and the like
   */
  ExistingTarget(
      TableEntry entry,
      Draft draft,
      TableSchema target,
      @Nullable Plan previous,
      Function<Column, String> attributes) {
    this.entry = entry;
    this.draft = draft;
    this.target = target;
    this.previous = previous;
    this.attributes = attributes;
    this.columns = new ArrayList<>(target.columns());
  }

  TargetChange alter() {
    if (!target.transactional()) {
      problem(
          target.name() + " cannot roll back, so a crash could leave it half written.",
          "Run: ALTER TABLE " + target.name().sql() + " ENGINE = InnoDB");
    }
    String place = " FIRST";
    for (Draft.Product product : draft.products()) {
      Column wanted = NewTarget.storable(product.column());
      Optional<Column> present = Column.find(target.columns(), wanted.name());
      if (present.isEmpty()) {
        add(wanted, product.origin(), place);
      } else if (!present.get().generated()) {
        follow(present.get(), wanted);
      }
      place = " AFTER " + TableName.quote(wanted.name());
    }
    target.columns().stream()
        .filter(column -> draft.product(column.name()).isEmpty())
        .forEach(this::leaveUnwritten);
    dropOutgrownIndexes();
    checkKey();
    if (!problems.isEmpty()) {
      throw new Refusal(problems);
    }
    return new TargetChange(
        alterations.isEmpty()
            ? List.of()
            : List.of("ALTER TABLE " + target.name().sql() + " " + String.join(", ", alterations)),
        target.reshaped(columns, target.indexes()));
  }

  /**
   * A column that the user left out of the target, or dropped from it, is not put there unasked.
   */
  private void add(Column wanted, Output.Origin origin, String place) {
    Column added = new Column(wanted.name(), wanted.type(), true);
    boolean isNew =
        previous == null ? origin == Output.Origin.COMPUTED : before(wanted.name()).isEmpty();
    if (isNew) {
      columns.add(added);
      alterations.add("ADD COLUMN " + NewTarget.definition(added) + place);
      if (NewTarget.isLookedUp(added)) {
        alterations.add("ADD " + NewTarget.definition(NewTarget.index(added)));
      }
    } else {
      problem(
          target.name() + " has no column " + wanted.name() + ".",
          "List it under omit, or run: ALTER TABLE "
              + target.name().sql()
              + " ADD COLUMN "
              + NewTarget.definition(added));
    }
  }

  private void follow(Column present, Column wanted) {
    Optional<Column> before = before(wanted.name());
    ColumnType type = present.type();
    boolean nullable = present.nullable();
    if (previous != null) {
      boolean inKey = Column.indexOf(draft.key(), wanted.name()) >= 0;
      type = Retyping.follow(type, before.map(Column::type).orElse(null), wanted.type(), inKey);
      nullable |= !inKey && wanted.nullable() && before.filter(Column::nullable).isEmpty();
    }
    if (Fit.between(wanted.type(), type).isEmpty()) {
      problem(
          "The column %s of %s is %s, which cannot hold a %s."
              .formatted(
                  present.name(), target.name(), type.declaration(), wanted.type().declaration()),
          "Convert it in a set rule, or run: " + modifyStatement(wanted));
    }
    modify(present, new Column(present.name(), type, nullable, present.fill()));
  }

  private void leaveUnwritten(Column column) {
    if (column.nullable() || column.generated()) {
      return;
    }
    boolean inPrimaryKey =
        target.indexes().stream()
            .anyMatch(index -> index.primary() && index.columns().contains(column.name()));
    boolean released = before(column.name()).isPresent() || entry.rules().omits(column.name());
    if (released && !inPrimaryKey) {
      modify(column, new Column(column.name(), column.type(), true, column.fill()));
    } else if (released || column.fill() == Column.Fill.NONE) {
      problem(
          "%s needs a value for its column %s, which the rules do not give."
              .formatted(target.name(), column.name()),
          inPrimaryKey
              ? rekeyRemedy()
              : "Give it one under set, give the column a default, or make it nullable.");
    }
  }

  /** An index that the source gave up to widen a column would keep the target from following. */
  private void dropOutgrownIndexes() {
    Predicate<String> retyped =
        name ->
            !Column.find(columns, name)
                .map(Column::type)
                .equals(Column.find(target.columns(), name).map(Column::type));
    for (Index index : target.indexes()) {
      Predicate<Index> alike = other -> other.parts().equals(index.parts());
      if (previous != null
          && !index.unique()
          && index.columns().stream().anyMatch(retyped)
          && previous.source().indexes().stream().anyMatch(alike)
          && draft.source().indexes().stream().noneMatch(alike)) {
        alterations.add("DROP INDEX " + TableName.quote(index.name()));
      }
    }
  }

  private void checkKey() {
    Set<String> key = lowerCase(Column.names(draft.targetKey()));
    if (target.indexes().stream()
        .noneMatch(
            index -> index.unique() && index.ordered() && lowerCase(index.columns()).equals(key))) {
      problem(
          target.name()
              + " has no primary or unique key on "
              + Column.names(draft.targetKey())
              + ".",
          rekeyRemedy());
    }
    for (Column wanted : draft.key()) {
      Column stored = Column.find(columns, wanted.name()).orElse(null);
      if (stored != null
          && (stored.generated() || !Retyping.comparesAlike(stored.type(), wanted.type()))) {
        problem(
            "The key column %s of %s is %s, so it would not tell rows apart as the source does."
                .formatted(stored.name(), target.name(), stored.type()),
            "Run: " + modifyStatement(wanted));
      }
    }
  }

  /** The column as the previous plan produced it. */
  private Optional<Column> before(String name) {
    Plan plan = previous;
    if (plan == null) {
      return Optional.empty();
    }
    return plan.output(name)
        .filter(output -> output.origin() != Output.Origin.BLANK)
        .map(
            output ->
                NewTarget.storable(
                    new Column(
                        name,
                        output.produced(),
                        output.origin() == Output.Origin.COMPUTED
                            || Column.find(plan.carried(), name).orElseThrow().nullable())));
  }

  private void modify(Column present, Column changed) {
    if (!changed.equals(present)) {
      columns.set(columns.indexOf(present), changed);
      alterations.add("MODIFY " + NewTarget.definition(changed) + attributes.apply(present));
    }
  }

  private String modifyStatement(Column wanted) {
    return "ALTER TABLE " + target.name().sql() + " MODIFY " + NewTarget.definition(wanted);
  }

  private String rekeyRemedy() {
    return "Make "
        + Column.names(draft.targetKey())
        + " its primary key, or drop the table so that Sluice creates it anew.";
  }

  private static Set<String> lowerCase(List<String> names) {
    return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).collect(toSet());
  }

  private void problem(String cause, String remedy) {
    problems.add(entry.problem("to", cause, remedy));
  }
}
