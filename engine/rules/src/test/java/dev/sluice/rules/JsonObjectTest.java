package dev.sluice.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.database.Session;
import dev.sluice.rules.compile.RuleCompiler;
import dev.sluice.sandbox.PrivateDatabase;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** JSON_OBJECT against a real server, and where the two flavours differ. */
class JsonObjectTest {
  /** Values that both flavours must take. */
  private static final List<String> TAKEN =
      DirtyTable.list(
          """
          NULL|TRUE|1.50|'a/\\b\\Z"\\\\\177'|tiny|ubig|price|dt|dtm|dtm6|ts|tm2|state|tags|code|body|loose\
          |s_latin1_swedish_ci|s_gbk_chinese_ci|tiny > 1|NOT tiny|NOT NOT price|tiny IN (1, 2)|tiny XOR big\
          |ISNULL(tiny)|code LIKE 'a%'|code REGEXP 'a'|JSON_VALID(loose)|(tiny > 1) + 0|ABS(tiny > 1)|-tiny\
          |IF(tiny > 1, tiny, 0)|CAST(dbl AS DECIMAL(9,2))|CONCAT(doc)|TRIM(doc)|CAST(doc AS CHAR)\
          |JSON_EXTRACT(doc, '$')|JSON_EXTRACT(doc, '$.a')|JSON_VALUE(doc, '$.a')\
          |JSON_UNQUOTE(JSON_EXTRACT(doc, '$.b'))|JSON_OBJECT('n', tiny)|JSON_OBJECT()""");

  private static final List<Column> COLUMNS =
      List.of(
          new Column("n", ColumnType.of(SqlType.INT), true),
          new Column("price", ColumnType.decimal(10, 2), true),
          new Column("at", ColumnType.temporal(SqlType.DATETIME, 0), true),
          new Column("missing", ColumnType.text(9, "utf8mb4_bin"), true),
          new Column("doc", ColumnType.of(SqlType.JSON), true),
          new Column("essay", ColumnType.text(1L << 30, "utf8mb4_bin"), true),
          new Column("wide", ColumnType.text(9, "utf16_bin"), true),
          new Column("plain", ColumnType.text(9, "ascii_bin"), true));
  private static final Object[] ROW = {
    7L, new BigDecimal("19.90"), "2024-01-31 12:30:00", null, "[".repeat(100) + "]".repeat(100)
  };

  @Test
  void putsEachKindOfValueAsTheServerDoes(@TempDir Path home) {
    try (PrivateDatabase database = PrivateDatabase.start(home, "--default-time-zone=+08:00");
        Session asConfigured = Session.openAsConfigured(DifferentialTest.root(database));
        Session utc = Session.open(DifferentialTest.root(database))) {
      DirtyTable.create(utc, new Random(1), 200);
      Referee referee = new Referee(asConfigured);
      referee.load(utc);

      TAKEN.forEach(value -> referee.judge("JSON_OBJECT('long', id, 'k', " + value + ")"));
      referee.judge("JSON_OBJECT(code, 1, 'a', 2, code, 3)");
      assertThat(referee.refusals).isEmpty();
      DirtyTable.fields(utc.isMariaDb())
          .forEach(field -> referee.judge("JSON_OBJECT('k', " + field.name() + ")"));

      assertThat(referee.disagreements).isEmpty();
      assertThat(referee.failures).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '§',
      textBlock =
          """
          'aa', n, 'b', n > 1  ~ {"aa": 7, "b": true}            ~ {"b": true, "aa": 7}
          'a', 1, 'a', price   ~ {"a": 1, "a": 19.90}            ~ {"a": 19.90}
          'a', at              ~ {"a": "2024-01-31 12:30:00"}    ~ {"a": "2024-01-31 12:30:00.000000"}
          'a', '\\Z'           ~ {"a": "\\u001A"}                ~ {"a": "\\u001a"}
          'a', JSON_OBJECT('b', missing) ~ {"a": {"b": null}}    ~ {"a": {"b": null}}
          """)
  void followsTheSourcesFlavour(String arguments, String mariaDb, String mySql) {
    assertThat(compile("MariaDB", arguments).evaluate(ROW)).isEqualTo(mariaDb);
    assertThat(compile("8.4.0", arguments).evaluate(ROW)).isEqualTo(mySql);
  }

  @Test
  void failsWhereMySqlRaisesAnError() {
    assertThatThrownBy(() -> compile("8.4.0", "missing, 1").evaluate(ROW))
        .isInstanceOf(RuleFailure.class)
        .hasMessageContaining("is NULL");
    assertThatThrownBy(() -> compile("8.4.0", "'a', doc").evaluate(ROW))
        .isInstanceOf(RuleFailure.class)
        .hasMessageContaining("more than 100 levels");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '§',
      textBlock =
          """
          MariaDB ~ 'a'                              ~ in pairs
          MariaDB ~ n, 1                             ~ is not text
          MariaDB ~ 'a', 0x41                        ~ HEX(x)
          MariaDB ~ 'a', IF(n, TRUE, FALSE)          ~ either true or 1
          MariaDB ~ 'a', -TRUE                       ~ either true or 1
          MariaDB ~ 'a', essay                       ~ JSON_EXTRACT(x, '$') to nest it
          MariaDB ~ 'a', IFNULL(essay, '')           ~ JSON_EXTRACT(x, '$') to nest it
          MariaDB ~ 'a', wide                        ~ would give text in utf16
          MariaDB ~ 'a', JSON_UNQUOTE(JSON_OBJECT('b', plain)) ~ not in Unicode
          8.4.0   ~ 'a', 1e0                         ~ CAST(x AS DECIMAL(p,s))
          8.4.0   ~ 'a', price * 2                   ~ CAST(x AS DECIMAL(p,s))
          5.7.44  ~ 'a', 1, 'a', 2                   ~ constant keys that all differ
          """)
  void refusesWithTheReasonAndARemedy(String version, String arguments, String expected) {
    InvalidRule refusal =
        catchThrowableOfType(InvalidRule.class, () -> compile(version, arguments));

    assertThat(refusal.getMessage() + " " + refusal.remedy()).contains(expected);
  }

  private static Expression compile(String version, String arguments) {
    return RuleCompiler.asking(sql -> List.of(List.of(answer(sql, version))))
        .compile("JSON_OBJECT(" + arguments + ")", COLUMNS);
  }

  private static String answer(String sql, String version) {
    return switch (sql) {
      case "SELECT VERSION()" -> version;
      case "SELECT @@collation_connection" -> "utf8mb4_bin";
      case "SELECT @@max_allowed_packet" -> "4096";
      default -> "";
    };
  }
}
