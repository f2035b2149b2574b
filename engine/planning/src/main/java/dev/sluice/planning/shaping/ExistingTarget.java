package dev.sluice.planning.shaping;

import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Admission;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Ddl;
import dev.sluice.database.Session;
import dev.sluice.database.TargetColumns;
import dev.sluice.planning.cleaning.Fit;
import dev.sluice.planning.draft.Draft;
import dev.sluice.views.program.Program;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Fits a target that exists to a draft. What changed since the previous plan is carried over, in
 * one ALTER. What the user shaped otherwise from the start stays so, and so do the user's columns.
 */
final class ExistingTarget {
  private final Session session;
  private final TargetColumns types;
  private final Ddl ddl;
  private final TableEntry entry;
  private final Draft draft;
  private final TableSchema unchanged;
  private final TargetRenames renames;

  /** The target under its new column names. */
  private final TableSchema target;

  private final @Nullable Plan previous;
  private final Latitude latitude;
  private final boolean rekeys;
  private final List<Column> columns;
  private final Map<String, String> places = new HashMap<>();
  private final List<String> emptied = new ArrayList<>();
  private final List<Problem> problems = new ArrayList<>();

  ExistingTarget(
      Session session,
      TableEntry entry,
      Draft draft,
      TableSchema present,
      @Nullable Plan previous,
      TargetRenames renames,
      Latitude latitude) {
    this.session = session;
    this.types = session.dialect().columns();
    this.ddl = session.dialect().ddl(session);
    this.entry = entry;
    this.draft = draft;
    this.unchanged = present;
    this.renames = renames;
    this.target = renames.apply(present);
    this.previous = previous;
    this.latitude = latitude;
    this.columns = new ArrayList<>(target.columns());
    this.rekeys =
        latitude.rekeys()
            && previous != null
            && !hasKey()
            && target.indexes().stream().anyMatch(Index::primary);
  }

  /** Writes nothing. */
  TargetChange alter() {
    session
        .server()
        .objection(target)
        .ifPresent(against -> problem(against.cause(), against.remedy()));
    String place = "";
    for (Draft.Product product : draft.products()) {
      Column wanted = NewTarget.declared(product.column(), types);
      Optional<Column> present = Column.find(target.columns(), wanted.name());
      if (present.isEmpty()) {
        add(wanted, product.origin(), place);
      } else if (!present.get().generated()) {
        follow(present.get(), wanted, NewTarget.storable(product.column()).type());
      }
      place = wanted.name();
    }
    target.columns().stream()
        .filter(column -> draft.product(column.name()).isEmpty() && !column.generated())
        .forEach(this::leaveUnwritten);
    checkKey();
    if (!problems.isEmpty()) {
      throw new Refusal(problems);
    }
    return change();
  }

  private TargetChange change() {
    List<Ddl.Step> steps = new ArrayList<>();
    List<TargetChange.Conversion> conversions = new ArrayList<>();
    for (int i = 0; i < unchanged.columns().size(); i++) {
      Column was = unchanged.columns().get(i);
      Column now = Column.find(columns, target.columns().get(i).name()).orElse(null);
      if (now == null) {
        steps.add(new Ddl.DropColumn(was.name()));
      } else if (!now.equals(was)) {
        steps.add(new Ddl.ChangeColumn(was, now));
        if (!Widening.holds(now.type(), was.type())
            || !Objects.equals(now.type().collation(), was.type().collation())) {
          conversions.add(new TargetChange.Conversion(was, now, isInKey(now)));
        }
      }
    }
    for (Column added : columns) {
      String place = places.get(added.name());
      if (place != null) {
        steps.add(new Ddl.AddColumn(added, place));
        if (NewTarget.isLookedUp(added)) {
          steps.add(new Ddl.AddIndex(NewTarget.index(added)));
        }
      }
    }
    outgrownIndexes().forEach(index -> steps.add(new Ddl.DropIndex(index.name())));
    if (rekeys) {
      steps.add(new Ddl.Rekey(NewTarget.primaryKey(draft)));
    }
    return new TargetChange(
        steps.isEmpty() ? List.of() : List.of(ddl.alter(target.name(), steps)),
        target.reshaped(columns, target.indexes()),
        emptied,
        conversions,
        rekeys);
  }

  /**
   * A column that the user left out of the target, or dropped from it, is not put there unasked.
   */
  private void add(Column wanted, Output.Origin origin, String place) {
    Column added = new Column(wanted.name(), wanted.type(), !(rekeys && isInKey(wanted)));
    boolean isNew =
        previous == null
            ? origin != Output.Origin.COPIED || latitude.drops()
            : before(wanted.name()).isEmpty();
    if (isNew) {
      columns.add(added);
      places.put(added.name(), place);
    } else {
      problem(
          target.name() + " has no column " + wanted.name() + ".",
          "List it under omit, or run: "
              + ddl.alter(target.name(), List.of(new Ddl.AddColumn(added, null))));
    }
  }

  private void follow(Column present, Column wanted, ColumnType produced) {
    Optional<Column> before = before(wanted.name());
    ColumnType type = present.type();
    boolean nullable = present.nullable();
    if (previous != null) {
      boolean inKey = isInKey(wanted);
      ColumnType was = before.or(() -> emptiedBefore(present)).map(Column::type).orElse(null);
      type =
          latitude.narrows()
              ? wanted.type()
              : Retyping.follow(type, was, wanted.type(), inKey, latitude.converts());
      type = type.equals(present.type()) ? type : types.typeFor(type);
      nullable |= !inKey && wanted.nullable() && before.filter(Column::nullable).isEmpty();
      nullable &= !(rekeys && inKey);
    }
    if (Fit.between(produced, types.formOf(type, produced)).isEmpty()) {
      problem(
          "The column %s of %s is %s, which cannot hold a %s."
              .formatted(present.name(), target.name(), type.declaration(), produced.declaration()),
          "Convert it in a set rule, or run: " + modifyStatement(present, wanted));
    }
    columns.set(
        columns.indexOf(present), new Column(present.name(), type, nullable, present.fill()));
  }

  /** A column that was emptied once stays, since something kept it from being dropped then. */
  private void leaveUnwritten(Column column) {
    String name = column.name();
    boolean inPrimaryKey =
        !rekeys
            && target.indexes().stream()
                .anyMatch(index -> index.primary() && index.columns().contains(name));
    boolean shared = latitude.sharedNames().contains(Admission.fold(name));
    boolean omitted = draft.omits(name, entry.rules());
    if (latitude.drops()
        && before(name).isPresent()
        && !omitted
        && !shared
        && !inPrimaryKey
        && !isInUsersIndex(name)) {
      columns.remove(column);
      return;
    }
    boolean released = omitted || shared || (previous != null && previous.output(name).isPresent());
    if (released && !inPrimaryKey) {
      columns.set(columns.indexOf(column), new Column(name, column.type(), true, column.fill()));
      emptied.add(name);
    } else if (released || (!column.nullable() && column.fill() == Column.Fill.NONE)) {
      problem(
          "%s needs a value for its column %s, which the rules do not give."
              .formatted(target.name(), name),
          inPrimaryKey
              ? rekeyRemedy()
              : "Give it one under set, give the column a default, or make it nullable.");
    }
  }

  /** The server would drop such a column, and silently make the index shorter. */
  private boolean isInUsersIndex(String column) {
    List<Index> sources = previous == null ? List.of() : renames.apply(previous.source()).indexes();
    return target.indexes().stream()
        .filter(
            index ->
                !index.primary()
                    && !isViews(index)
                    && index.parts().size() > 1
                    && index.columns().contains(column))
        .anyMatch(index -> sources.stream().noneMatch(other -> hasColumnsOf(other, index)));
  }

  /** An index that the source gave up to change a column would keep the target from following. */
  private List<Index> outgrownIndexes() {
    if (previous == null) {
      return List.of();
    }
    List<Index> former = renames.apply(previous.source()).indexes();
    Predicate<String> retyped =
        name ->
            !Column.find(columns, name)
                .map(Column::type)
                .equals(Column.find(target.columns(), name).map(Column::type));
    return target.indexes().stream()
        .filter(index -> !index.unique() && index.columns().stream().anyMatch(retyped))
        .filter(
            index ->
                isViews(index)
                    || former.stream()
                        .filter(other -> hasColumnsOf(other, index))
                        .anyMatch(
                            other ->
                                isTooWide(index)
                                    || (other.parts().equals(index.parts())
                                        && draft.source().indexes().stream()
                                            .noneMatch(
                                                kept -> kept.parts().equals(other.parts())))))
        .toList();
  }

  private boolean isTooWide(Index index) {
    return index.columns().stream().allMatch(name -> Column.indexOf(columns, name) >= 0)
        && !ddl.takesEveryRow(index, target.reshaped(columns, target.indexes()));
  }

  private static boolean hasColumnsOf(Index one, Index other) {
    return Admission.fold(one.columns()).equals(Admission.fold(other.columns()));
  }

  /** A view that needs it is built anew after such a change, and adds it again. */
  private static boolean isViews(Index index) {
    return index.name().startsWith(Program.INDEX);
  }

  private boolean hasKey() {
    List<String> key = Admission.fold(Column.names(draft.targetKey()));
    return target.indexes().stream()
        .anyMatch(
            index ->
                index.unique() && index.ordered() && Admission.fold(index.columns()).equals(key));
  }

  private boolean isInKey(Column column) {
    return Column.indexOf(draft.storedKey(), column.name()) >= 0;
  }

  private void checkKey() {
    if (!hasKey() && !rekeys) {
      problem(
          target.name()
              + " has no primary or unique key on "
              + Column.names(draft.targetKey())
              + ".",
          rekeyRemedy());
    }
    for (Column produced : draft.storedKey()) {
      Column wanted = NewTarget.declared(produced, types);
      Column stored = Column.find(columns, wanted.name()).orElse(null);
      if (stored != null
          && (stored.generated() || !comparesAlike(stored.type(), produced.type()))) {
        problem(
            "The key column %s of %s is %s, so it would not tell rows apart as the source does."
                .formatted(stored.name(), target.name(), ddl.declare(stored.type())),
            "Run: " + modifyStatement(stored, wanted));
      }
    }
  }

  private boolean comparesAlike(ColumnType column, ColumnType produced) {
    ColumnType form = types.formOf(column, produced);
    return Retyping.comparesAlike(form, produced)
        || (form.family() == produced.family()
            && Retyping.comparesAlike(column, types.typeFor(produced)));
  }

  /** The column as the previous plan produced it, under the name that it had then. */
  private Optional<Column> before(String name) {
    Plan plan = previous;
    if (plan == null) {
      return Optional.empty();
    }
    return plan.output(renames.formerName(name))
        .filter(output -> output.origin() != Output.Origin.BLANK)
        .map(
            output ->
                NewTarget.declared(
                    new Column(
                        name,
                        output.produced(),
                        output.copies()
                            ? Column.find(plan.carried(), output.source()).orElseThrow().nullable()
                            : output.stored().nullable() || output.origin() != Output.Origin.OWN),
                    types));
  }

  /** An emptied column is Sluice's, so it can be converted when its name is used again. */
  private Optional<Column> emptiedBefore(Column present) {
    return Optional.ofNullable(previous)
        .flatMap(plan -> plan.output(renames.formerName(present.name())))
        .map(output -> present);
  }

  private String modifyStatement(Column present, Column wanted) {
    return ddl.alter(target.name(), List.of(new Ddl.RedeclareColumn(present, wanted)));
  }

  private String rekeyRemedy() {
    return "Make "
        + Column.names(draft.targetKey())
        + " its primary key, or drop the table so that Sluice creates it anew.";
  }

  private void problem(String cause, String remedy) {
    problems.add(entry.problem("to", cause, remedy));
  }
}
