package dev.sluice.binlog.statement;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import dev.sluice.core.schema.TableName;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class HarmlessFormsTest {
  private static final TableName T = new TableName("raw", "t");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      ALTER TABLE t ADD INDEX (a, b), ADD UNIQUE KEY u (c), ALGORITHM=INPLACE, LOCK = NONE  |
      alter online table `raw`.`t` nowait drop key i, rename index j to k                   |
      ALTER TABLE t COMMENT 'a, DROP b' ENGINE=InnoDB, FORCE, AUTO_INCREMENT = 7            |
      ALTER TABLE t ALTER a SET DEFAULT 1, DROP FOREIGN KEY f, ADD CONSTRAINT c CHECK (a>0) |
      CREATE UNIQUE INDEX i ON raw.t (c)                                                    |
      DROP INDEX i ON t                                                                     |
      OPTIMIZE TABLE a, t                                                                   |
      ALTER TABLE t ADD Note VARCHAR(20) AFTER `Id`                                         | ADD_EMPTY note id
      ALTER TABLE t ADD COLUMN a DECIMAL(5,2) UNSIGNED NULL DEFAULT NULL COMMENT 'x' FIRST  | ADD_EMPTY a
      ALTER TABLE t ADD a INT DEFAULT 0, ADD b INT NOT NULL                                 | ADD_FILLED a null, ADD_FILLED b null
      ALTER TABLE t ADD a INT AS (b + 1), DROP COLUMN c                                     | ADD_FILLED a null, DROP c null
      ALTER TABLE t MODIFY a VARCHAR(40), CHANGE b b BIGINT                                 | MODIFY a null, MODIFY b null
      """)
  void keepsTheRows(String sql, String steps) {
    Statement statement = classify(sql);

    assertThat(statement.named()).containsExactly(T);
    assertThat(
            statement.harmless().steps().stream()
                .map(step -> (step.kind() + " " + step.column() + " " + step.after()).strip())
                .collect(joining(", ")))
        .isEqualTo(Strings.nullToEmpty(steps));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER IGNORE TABLE t ADD UNIQUE (a)",
        "ALTER TABLE t DROP PRIMARY KEY",
        "ALTER TABLE t ADD c INT, ALTER c SET DEFAULT 5",
        "ALTER TABLE t ADD PRIMARY KEY (a)",
        "ALTER TABLE t ADD CONSTRAINT c FOREIGN KEY (a) REFERENCES p (id) ON DELETE CASCADE",
        "ALTER TABLE t ADD a INT REFERENCES p (id)",
        "ALTER TABLE t MODIFY a INT AUTO_INCREMENT",
        "ALTER TABLE t MODIFY a INT AS (b) STORED",
        "ALTER TABLE t CHANGE a b INT",
        "ALTER TABLE t RENAME COLUMN a TO b",
        "ALTER TABLE t DROP a, ADD a INT",
        "ALTER TABLE t ADD IF NOT EXISTS a INT",
        "ALTER TABLE t ADD (a INT, b INT)",
        "ALTER TABLE t DROP PARTITION p",
        "ALTER TABLE t TRUNCATE PARTITION p",
        "ALTER TABLE t ADD INDEX (a) PARTITION BY HASH (a)",
        "ALTER TABLE t ENGINE = BLACKHOLE",
        "ALTER TABLE t CONVERT TO CHARACTER SET latin1",
        "ALTER TABLE t ADD INDEX (a), RENAME TO u",
        "ALTER TABLE t DISCARD TABLESPACE",
        "ALTER TABLE t DROP SYSTEM VERSIONING",
        "TRUNCATE t",
        "REPAIR TABLE t"
      })
  void mayChangeRows(String sql) {
    assertThat(classify(sql).named()).contains(T);
    assertThat(classify(sql).harmless()).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE a ADD t INT",
        "ALTER TABLE a CHANGE b t INT",
        "CREATE INDEX t ON a (t)",
        "ALTER TABLE a ADD FOREIGN KEY (b) REFERENCES t (id)"
      })
  void namesNoOtherTable(String sql) {
    assertThat(classify(sql).named()).isEmpty();
  }

  private static Statement classify(String sql) {
    return Statements.classify(sql, Quoting.DEFAULT, "raw", new WatchedTables(Set.of(T), false));
  }
}
