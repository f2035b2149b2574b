package dev.sluice.core.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.position.BinlogPosition;
import dev.sluice.core.schema.Alteration;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableSchema;
import java.util.List;
import org.junit.jupiter.api.Test;

class TransitionTest {
  private static final Column ID = new Column("id", ColumnType.of(SqlType.INT), false);
  private static final Column NAME = text("name", 20);
  private static final Column NOTE = text("note", 9);
  private static final Plan BEFORE = TestPlans.of(List.of(ID, NAME));

  @Test
  void anEmptyColumnAWiderTypeAndADroppedColumnKeepTheRows() {
    assertThat(
            keepsRows(
                List.of(ID, NOTE, NAME),
                new Alteration.Step(Alteration.Kind.ADD_EMPTY, "note", "id")))
        .isTrue();
    assertThat(keepsRows(List.of(ID, text("name", 80)), varchar(40), varchar(80))).isTrue();
    assertThat(keepsRows(List.of(ID), step(Alteration.Kind.DROP, "name"))).isTrue();
  }

  @Test
  void aDifferenceThatNoStatementExplainsDoesNot() {
    assertThat(keepsRows(List.of(ID, NAME, NOTE))).isFalse();
    assertThat(keepsRows(List.of(ID, NOTE, NAME), step(Alteration.Kind.ADD_EMPTY, "note")))
        .isFalse();
    TableSchema was = BEFORE.source();
    TableSchema replaced =
        new TableSchema(was.name(), was.columns(), was.indexes(), 0, false, true, "later");
    assertThat(
            new Transition(
                    BEFORE,
                    BEFORE.withTables(replaced, BEFORE.target(), BEFORE.parents()),
                    Drift.NONE)
                .keepsRows())
        .isFalse();
  }

  @Test
  void valuesThatMayHaveChangedDoNot() {
    assertThat(keepsRows(List.of(ID, NAME, NOTE), step(Alteration.Kind.ADD_FILLED, "note")))
        .isFalse();
    assertThat(keepsRows(List.of(ID, text("name", 10)), varchar(10))).isFalse();
    assertThat(keepsRows(List.of(ID, new Column("name", NAME.type(), false)), varchar(20)))
        .isFalse();
    assertThat(
            keepsRows(
                List.of(ID, new Column("name", ColumnType.text(20, "latin1_bin"), true)),
                varchar(20)))
        .isFalse();
  }

  @Test
  void aGeneratedColumnMayChangeWithAColumnThatIsNotCarried() {
    Column band = new Column("band", ColumnType.of(SqlType.INT), true, Column.Fill.VIRTUAL);
    Plan plan = TestPlans.of(List.of(ID, band));
    Plan before =
        plan.withTables(
            plan.source().reshaped(List.of(ID, band, NAME), plan.source().indexes()),
            plan.target(),
            List.of());
    Plan after =
        plan.withTables(
            plan.source().reshaped(List.of(ID, band, text("name", 1)), plan.source().indexes()),
            plan.target(),
            List.of());
    Drift drift =
        Drift.NONE.and(
            new Drift.Logged(
                plan.source().name(),
                new BinlogPosition("binlog.000001", 4),
                new Alteration(List.of(varchar(1)))));

    assertThat(new Transition(before, after, drift).keepsRows()).isFalse();
  }

  @Test
  void statementsThatUndoEachOtherDoNot() {
    assertThat(keepsRows(List.of(ID, text("name", 40)), varchar(3), varchar(40))).isFalse();
    assertThat(
            keepsRows(
                List.of(ID, NAME),
                step(Alteration.Kind.DROP, "name"),
                step(Alteration.Kind.ADD_EMPTY, "name")))
        .isFalse();
  }

  /** Each step is a statement of its own. */
  private static boolean keepsRows(List<Column> after, Alteration.Step... steps) {
    Drift drift = Drift.NONE;
    for (int i = 0; i < steps.length; i++) {
      drift =
          drift.and(
              new Drift.Logged(
                  BEFORE.source().name(),
                  new BinlogPosition("binlog.000001", i),
                  new Alteration(List.of(steps[i]))));
    }
    return new Transition(BEFORE, TestPlans.of(after), drift).keepsRows();
  }

  private static Alteration.Step step(Alteration.Kind kind, String column) {
    return new Alteration.Step(kind, column, null);
  }

  private static Alteration.Step varchar(int length) {
    return new Alteration.Step(Alteration.Kind.MODIFY, "name", null, "", length);
  }

  private static Column text(String name, int length) {
    return new Column(name, ColumnType.text(length, "utf8mb4_bin"), true);
  }
}
