package dev.sluice.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.rules.compile.RuleCompiler;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When CURDATE() is asked for, and what rules make of it. */
class TodayTest {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("birth", ColumnType.of(SqlType.DATE), true),
          new Column("created", ColumnType.temporal(SqlType.DATETIME, 0), true),
          new Column("curdate", ColumnType.of(SqlType.INT), true),
          new Column("current_date", ColumnType.of(SqlType.INT), true));
  private static final Object[] ROW = {"2000-03-01", "2023-12-01 00:00:00", 7L, 8L};

  private String today = "2024-02-29";
  private int asked;
  private final RuleCompiler compiler =
      RuleCompiler.asking(
          sql -> {
            if (sql.contains("CURDATE")) {
              asked++;
              return List.of(List.of(today));
            }
            return List.of(List.of(sql.contains("collation") ? "utf8mb4_bin" : ""));
          });

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          CURDATE()                               ~ 2024-02-29 ~ 2024-03-01
          current_date                            ~ 2024-02-29 ~ 2024-03-01
          CURRENT_DATE() + INTERVAL 1 YEAR        ~ 2025-02-28 ~ 2025-03-01
          TIMESTAMPDIFF(YEAR, birth, CURDATE())   ~ 23         ~ 24
          created >= CURDATE() - INTERVAL 90 DAY  ~ 1          ~ 0
          DATEDIFF(CURDATE(), created) <= 90      ~ 1          ~ 0
          curdate + `current_date`                ~ 15         ~ 15
          """)
  void aRuleKeepsTheDateOfItsFacts(String text, String before, String after) {
    compiler.compile(text, COLUMNS);
    today = "2024-03-01";

    assertThat(RuleCompiler.knowing(compiler.facts()).fresh().compile(text, COLUMNS).evaluate(ROW))
        .hasToString(before);
    assertThat(compiler.fresh().compile(text, COLUMNS).evaluate(ROW)).hasToString(after);
  }

  @Test
  void eachFreshCompilerAsksOnceAndOnlyForARuleThatUsesIt() {
    compiler.compile("CURDATE()", COLUMNS);
    today = "2024-03-01";
    compiler.compile("birth < CURRENT_DATE", COLUMNS);
    assertThat(compiler.facts()).containsEntry("today", "2024-02-29");

    RuleCompiler next = compiler.fresh();
    next.compile("birth < created", COLUMNS);
    assertThat(next.facts()).doesNotContainKey("today");
    assertThat(asked).isEqualTo(1);

    next.compile("CURDATE() > birth AND CURDATE() > created", COLUMNS);
    assertThat(next.facts()).containsEntry("today", "2024-03-01");
    assertThat(asked).isEqualTo(2);
  }
}
