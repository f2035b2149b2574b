package dev.sluice.core.plan;

import com.google.common.collect.Maps;
import dev.sluice.core.schema.Alteration;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * The step from one plan to the next. It tells whether the target's rows are as right under the new
 * plan as they were under the old one, so that no scan is needed. Whatever it cannot prove counts
 * as a change.
 *
 * @param drift the statements between the two plans
 */
public record Transition(Plan from, Plan to, Drift drift) {
  private static final List<SqlType> INTEGERS =
      List.of(SqlType.TINYINT, SqlType.SMALLINT, SqlType.MEDIUMINT, SqlType.INT, SqlType.BIGINT);
  private static final List<SqlType> TEXTS =
      List.of(
          SqlType.VARCHAR, SqlType.TINYTEXT, SqlType.TEXT, SqlType.MEDIUMTEXT, SqlType.LONGTEXT);

  /**
   * The target must have been as the old plan has it, and changed only to fit the new one. A new
   * date is no change here: the caller must find the rows that it affects.
   */
  public boolean keepsRows() {
    if (from.equals(to) && drift.statements().isEmpty()) {
      return true;
    }
    return !to.keyless()
        && from.rules().keep().equals(to.rules().keep())
        && from.rules().set().equals(to.rules().set())
        && from.rules().mode() == to.rules().mode()
        && lastingFacts(from).equals(lastingFacts(to))
        && Objects.equals(from.sink(), to.sink())
        && Objects.equals(from.shard(), to.shard())
        && from.keyColumns().equals(to.keyColumns())
        && isExplained(from.source().name(), from.source(), to.source())
        && to.parents().stream().allMatch(this::isExplained)
        && to.ownColumns().stream().allMatch(column -> keepsValues(column) || isNewAndEmpty(column))
        && to.outputs().stream().allMatch(this::keepsValues)
        && from.outputs().stream()
            .allMatch(output -> to.output(output.name()).isPresent() || isDropped(output));
  }

  /** Whether the two plans are of different days. */
  public boolean passesMidnight() {
    return !Objects.equals(from.facts().get(Plan.TODAY), to.facts().get(Plan.TODAY));
  }

  private static Map<String, String> lastingFacts(Plan plan) {
    return Maps.filterKeys(plan.facts(), fact -> !fact.equals(Plan.TODAY));
  }

  /** Whether the statements account for every difference between two schemas of a table. */
  private boolean isExplained(TableName table, TableSchema before, TableSchema after) {
    List<Column> expected = drift.layout(table, before).map(TableSchema::columns).orElse(List.of());
    return before.name().equals(after.name())
        && before.versioned() == after.versioned()
        && before.transactional() == after.transactional()
        && (drift.touches(table) || before.created().equals(after.created()))
        && expected.size() == after.columns().size()
        && IntStream.range(0, expected.size())
            .allMatch(i -> isExpected(after.columns().get(i), expected.get(i)));
  }

  private static boolean isExpected(Column column, Column expected) {
    return expected.type().equals(ColumnType.UNKNOWN)
        ? column.name().equalsIgnoreCase(expected.name())
        : column.name().equals(expected.name())
            && column.type().equals(expected.type())
            && column.nullable() == expected.nullable()
            && column.generated() == expected.generated();
  }

  /** The old plan must have been watching each of the new plan's cascades. */
  private boolean isExplained(Parent parent) {
    TableSchema after = parent.schema();
    for (Parent old : from.parents()) {
      if (old.table().equals(parent.table())) {
        TableSchema before = old.schema();
        return ((before == null || after == null)
                ? Objects.equals(before, after)
                : isExplained(parent.table(), before, after))
            && (old.onDelete() || !parent.onDelete())
            && old.onUpdateOf().containsAll(parent.onUpdateOf())
            && (old.keys() == null
                || old.keys().containsAll(Objects.requireNonNullElse(parent.keys(), List.of())));
      }
    }
    return false;
  }

  private boolean keepsValues(Column column) {
    Column old = Column.find(from.carried(), column.name()).orElse(null);
    List<Alteration.Step> steps = stepsOn(column);
    // A table that is rebuilt computes its stored columns again, in that session's time zone.
    if (old == null
        || (column.fill() == Column.Fill.STORED && drift.touches(from.source().name()))) {
      return false;
    }
    if (steps.isEmpty()) {
      // A generated column may read one that is not carried, and so not checked.
      return !column.generated()
          || drift.steps(from.source().name()).stream()
              .noneMatch(step -> step.kind() == Alteration.Kind.MODIFY);
    }
    // The two schemas show the effect of one MODIFY, but not of a second that undoes it.
    boolean direct =
        steps.get(0).kind() == Alteration.Kind.MODIFY
            && (steps.size() == 1 || steps.get(0).length() >= old.type().length())
            && IntStream.range(1, steps.size())
                .allMatch(i -> steps.get(i).widens(steps.get(i - 1)));
    boolean meansTheSame =
        old.nullable() == column.nullable()
            && (old.type().equals(column.type()) || column.type().family() == Family.TEXT);
    return direct
        && !old.generated()
        && !column.generated()
        && (column.nullable() || !old.nullable())
        && holdsUnchanged(column.type(), old.type())
        && (meansTheSame || !to.rules().mayRead(column.name()));
  }

  private boolean isNewAndEmpty(Column column) {
    List<Alteration.Step> steps = stepsOn(column);
    return steps.size() == 1
        && steps.get(0).kind() == Alteration.Kind.ADD_EMPTY
        && column.nullable()
        && !column.generated()
        && !column.name().equalsIgnoreCase(Provenance.DATABASE.name())
        && !column.name().equalsIgnoreCase(Provenance.TABLE.name());
  }

  private boolean keepsValues(Output output) {
    Output old = from.output(output.name()).orElse(null);
    if (old != null) {

      return old.origin() == output.origin()
          && old.mask() == output.mask()
          && old.source().equals(output.source())
          && holdsUnchanged(output.stored().type(), old.stored().type());
    }
    // If another column went at the same time, the target may have taken the two for a rename.
    return output.origin() == Output.Origin.COPIED
        && Column.find(to.carried(), output.source()).filter(this::isNewAndEmpty).isPresent()
        && Column.indexOf(from.target().columns(), output.name()) < 0
        && to.target().columns().size() > from.target().columns().size()
        && from.target().columns().stream()
            .allMatch(column -> Column.indexOf(to.target().columns(), column.name()) >= 0);
  }

  private boolean isDropped(Output output) {
    return Column.indexOf(to.target().columns(), output.name()) < 0;
  }

  private List<Alteration.Step> stepsOn(Column column) {
    return drift.steps(from.source().name()).stream()
        .filter(step -> step.column().equalsIgnoreCase(column.name()))
        .toList();
  }

  /** Whether each value of the narrow type is stored, read and printed the same in the wide one. */
  private static boolean holdsUnchanged(ColumnType wide, ColumnType narrow) {
    if (wide.equals(narrow)) {
      return true;
    }
    if (!Objects.equals(wide.collation(), narrow.collation())) {
      return false;
    }
    if (INTEGERS.contains(wide.sql()) && INTEGERS.contains(narrow.sql())) {
      return wide.unsigned() == narrow.unsigned()
          && INTEGERS.indexOf(wide.sql()) >= INTEGERS.indexOf(narrow.sql());
    }
    if (TEXTS.contains(wide.sql()) && TEXTS.contains(narrow.sql())) {
      // VARCHAR counts characters of up to four bytes, and the TEXT types count bytes.
      return wide.length()
          >= (narrow.sql() == SqlType.VARCHAR && wide.sql() != SqlType.VARCHAR ? 4 : 1)
              * narrow.length();
    }
    return wide.sql() == narrow.sql()
        && switch (wide.sql()) {
          case VARBINARY -> wide.length() >= narrow.length();
          case ENUM, SET -> Collections.indexOfSubList(wide.labels(), narrow.labels()) == 0;
          default -> false;
        };
  }
}
