package dev.sluice.binlog.statement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.schema.Renames;
import dev.sluice.core.schema.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The default database is {@code raw}, and {@code raw.t} is watched. */
final class StatementsTest {
  private static final TableName T = new TableName("raw", "t");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "alter table T nowait drop column if exists c",
        "ALTER TABLE `RAW` . `t` ADD c INT -- begin",
        "ALTER TABLE raw/* why */.t FORCE",
        "ALTER TABLE .t FORCE",
        "ALTER TABLE [raw].[t] FORCE",
        "/* gh-ost */ # note\n RENAME TABLE a TO b, clean.x TO raw.t",
        "/*!50100ALTER TABLE raw*/.t FORCE",
        "/*M!100100 TRUNCATE t */",
        "ALTER TABLE a COMMENT 'it''s \\' \0', RENAME TO t",
        "ALTER TABLE a ALTER c SET DEFAULT (1--1), RENAME TO t",
        "ALTER TABLE a EXCHANGE PARTITION p WITH TABLE t",
        "SET STATEMENT max_statement_time = 5 FOR DROP TABLE a,t",
        "CREATE UNIQUE INDEX i ON t(c)",
        "REPAIR TABLE t",
        "CREATE OR REPLACE TABLE t LIKE a",
        "CREATE TABLE IF NOT EXISTS raw . t (id INT)",
        "CREATE TABLE m (id INT) ENGINE = MERGE UNION = (a, t)",
        "DROP SCHEMA IF EXISTS `raw`",
        "CREATE OR REPLACE DATABASE raw",
        "ALTER SOMETHING NEW"
      })
  void doubtsTheColumns(String sql) {
    assertThat(classify(sql).kind()).isEqualTo(Statement.Kind.DDL);
    assertThat(classify(sql).named()).containsExactly(T);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE clean.t ADD c INT",
        "ALTER TABLE _t_gho ADD c INT",
        "ALTER TABLE _tt_gho CHANGE a b INT",
        "ALTER TABLE clean._t_gho CHANGE a b INT",
        "ALTER TABLE `clean`.`t` COMMENT 'raw.t' /* t */ -- t",
        "ALTER TABLE t.a COMMENT \"t\"",
        "DROP TABLE `raw.t`, `t``t`, tt",
        "DROP DATABASE clean",
        "CREATE TABLE x LIKE t",
        "CREATE TABLE IF NOT EXISTS raw.x (t INT REFERENCES t (id))",
        "CREATE DATABASE IF NOT EXISTS raw",
        "CREATE DEFINER=`a`@`b` TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET @a = 1",
        "GRANT SELECT ON raw.t TO a",
        "SET PASSWORD FOR a = 'b'",
        "ANALYZE TABLE t",
        "# only a comment",
        "ALTER TABLE a COMMENT 'never closed\\"
      })
  void doubtsNothing(String sql) {
    assertThat(classify(sql).named()).isEmpty();
    assertThat(classify(sql).kind()).isIn(Statement.Kind.DDL, Statement.Kind.HARMLESS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/* commit */ UPDATE a SET b = 1",
        "WITH c AS (SELECT 1) DELETE FROM a",
        "(SELECT f())",
        "ANALYZE DELETE FROM a",
        "CREATE TABLE a SELECT f()",
        "SET STATEMENT sql_mode = 'for' FOR INSERT INTO a VALUES (1)",
        "MERGE INTO a"
      })
  void mayWriteAnything(String sql) {
    assertThat(classify(sql).kind()).isEqualTo(Statement.Kind.WRITE);
  }

  @Test
  void renamedAndDroppedColumnsAreFound() {
    assertThat(
            classify(
                    "ALTER TABLE raw.t CHANGE a `b c` INT COMMENT 'CHANGE x y', RENAME COLUMN IF EXISTS d TO e, RENAME INDEX f TO g, DROP h, DROP COLUMN IF EXISTS `key`, DROP KEY i, ALTER j DROP DEFAULT")
                .renamesOf(T))
        .isEqualTo(
            new Renames(
                Map.of("a", "b c", "d", "e"), List.of("h", "key", "a", "d"), List.of(), false));
    assertThat(
            classify("ALTER TABLE u CHANGE a b INT, ADD FOREIGN KEY (b) REFERENCES t (id)")
                .renames())
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"`raw`.`_t_gho`", "_t_new", "__T_new"})
  void aColumnRenamedInACopyCountsForItsOriginal(String copy) {
    assertThat(classify("ALTER TABLE " + copy + " CHANGE a b INT"))
        .isEqualTo(
            new Statement(
                Statement.Kind.DDL,
                "",
                Set.of(T),
                Map.of(T, new Renames(Map.of("a", "b"), List.of(), List.of(), false))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "RENAME TABLE t TO tmp, u TO t, tmp TO u; true",
        "RENAME TABLE IF EXISTS raw.u WAIT 5 TO `raw`.`t`; true",
        "ALTER TABLE u ADD c INT, RENAME AS t; true",
        "RENAME TABLE t TO t_old, t_new TO t, u TO u_old, u_new TO u; false",
        "ALTER TABLE u RENAME COLUMN a TO t; false"
      })
  void followedTablesThatTakeEachOthersNamesAreFound(String sql, boolean traded) {
    TableName other = new TableName("raw", "u");
    Statement statement =
        Statements.classify(
            sql, Quoting.DEFAULT, "raw", new WatchedTables(Set.of(T, other), false));

    assertThat(statement.renamesOf(T).traded()).isEqualTo(traded ? List.of(other) : List.of());
    assertThat(statement.renamesOf(other).traded()).isEqualTo(traded ? List.of(T) : List.of());
  }

  @ParameterizedTest
  @CsvSource({"t2, true", "_t_gho, false"})
  void aTableOfAnyNameThatIsSwappedInHasAnUnseenPast(String copy, boolean unseen) {
    assertThat(classify("RENAME TABLE t TO old, " + copy + " TO t").renamesOf(T).unseen())
        .isEqualTo(unseen);
  }

  @Test
  void rowsUnderANameInAnotherCaseAreWatchedOnlyWhereTheServerFoldsNames() {
    assertThat(new WatchedTables(Set.of(T), false).find("raw", "T")).isEmpty();
    assertThat(new WatchedTables(Set.of(T), true).find("raw", "T")).contains(T);
  }

  private static Statement classify(String sql) {
    return Statements.classify(sql, Quoting.DEFAULT, "raw", new WatchedTables(Set.of(T), false));
  }
}
