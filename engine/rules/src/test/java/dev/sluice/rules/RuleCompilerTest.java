package dev.sluice.rules;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.common.base.Splitter;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.rules.compile.RuleCompiler;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What can be decided with no server: refusals, limits, and rules on numbers. */
class RuleCompilerTest {
  private static final Map<String, String> FACTS =
      Map.of(
          "sql_mode", "",
          "flavour", "MariaDB",
          "collation_connection", "utf8mb4_bin",
          "default_regex_flags", "",
          "max_allowed_packet", "4096",
          "div_precision_increment", "4");
  private static final List<Column> COLUMNS =
      List.of(
          new Column("age", ColumnType.of(SqlType.INT), true),
          new Column("name", ColumnType.text(20, "utf8mb4_bin"), true),
          new Column("价格", ColumnType.decimal(10, 2), true),
          new Column("order", ColumnType.unsigned(SqlType.BIGINT), true),
          new Column("born", ColumnType.of(SqlType.DATE), false),
          new Column("shape", ColumnType.of(SqlType.GEOMETRY), true),
          new Column("czech", ColumnType.text(20, "utf8mb4_czech_ci"), true));
  private static final Object[] ROW = {
    12L, " Ann ", new BigDecimal("0.50"), 0L, "2024-02-29", new byte[] {1}, "ch"
  };

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '§',
      textBlock =
          """
          age >= 10                          ~ 1          ~ int
          ROUND(价格 * 1.19, 2)              ~ 0.60       ~ decimal(12,2)
          1 / 3 * 3                          ~ 1.0000     ~ decimal(6,4)
          `order` + 18446744073709551615     ~ 18446744073709551615 ~ bigint unsigned
          -TRUNCATE(AGE, -1)                 ~ -10        ~ bigint
          CONCAT(TRIM(name), '#' "--", age)  ~ Ann#--12   ~ varchar(34)
          born + INTERVAL 1 YEAR             ~ 2025-02-28 ~ date
          born - INTERVAL 1 SECOND           ~ 2024-02-28 23:59:59 ~ datetime
          CAST('{"a": [7]}'->>'$.a[0]' AS SIGNED) ~ 7     ~ bigint
          shape IS NULL                      ~ 0          ~ int
          """)
  void computesAValueAndItsType(String text, String value, String type) {
    Expression rule = compile(text);

    assertThat(rule.evaluate(ROW)).hasToString(value);
    assertThat(rule.type().declaration()).isEqualTo(type);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '§',
      textBlock =
          """
          agee >= 10                      ~ Did you mean age?
          unknown_text                    ~ YAML drops outer quotes
          TRIMM(name)                     ~ Did you mean TRIM?
          RAND() > 0.5                    ~ RAND is not deterministic
          born < NOW()                    ~ NOW is not deterministic
          born < NOW()                    ~ or CURDATE()
          born < CURRENT_TIMESTAMP        ~ CURRENT_TIMESTAMP is not deterministic
          born < CURDATE(1)               ~ CURDATE is given 1 argument
          born < CURDATE                  ~ has no column
          born < utc_date                 ~ UTC_DATE is not deterministic
          UNIX_TIMESTAMP()                ~ not deterministic
          LOAD_FILE('x')                  ~ no function LOAD_FILE
          db.f(age)                       ~ syntax that rules do not have
          `TRIM`(name)                    ~ no function TRIM
          1; DROP TABLE t                 ~ cannot hold ;
          age IN (SELECT 1)               ~ cannot hold SELECT
          age = @x                        ~ cannot hold @
          !!age                           ~ negates once on MySQL
          age = ?                         ~ cannot hold ?
          1 /*! + age */                  ~ comment
          1 -- age                        ~ comment
          1 # age                         ~ comment
          age FROM t                      ~ goes on after its end
          age, name                       ~ goes on after its end
          age == 1                        ~ goes on after its end
          age >                           ~ not a complete SQL expression
          age AND                         ~ not a complete SQL expression
          (age, 1) = (1, 1)               ~ not a complete SQL expression
          name = 'a                       ~ never closed
          t.age                           ~ without their table
          MAX(age)                        ~ many rows
          LEFT(name)                      ~ Give it 2
          age = 1 IN (1)                  ~ Put brackets
          born > '2024-02-30'             ~ is not a date
          born > name                     ~ STR_TO_DATE
          born IS NULL                    ~ YEAR(born) = 0
          9223372036854775807 + 1         ~ out of the range of BIGINT
          LENGTH(shape)                   ~ Geometry
          czech = 'ch'                    ~ utf8mb4_czech_ci has rules of its own
          name REGEXP name                ~ must be constant text
          name REGEXP '(a)\\\\1'          ~ uses \\1
          name REGEXP 'a(?=b)'            ~ look-around
          name REGEXP '((a{99}){99}){99}' ~ more than 2000 steps
          REGEXP_REPLACE(name, 'a*', '')  ~ can match empty text
          JSON_VALUE(name, '$.*')         ~ not a plain path
          """)
  void refusesWithTheReasonAndARemedy(String text, String expected) {
    InvalidRule refusal = catchThrowableOfType(InvalidRule.class, () -> compile(text));

    assertThat(refusal.getMessage() + " " + refusal.remedy()).contains(expected);
  }

  static Stream<String> oversized() {
    return Stream.of(
        "1" + " ".repeat(70_000),
        "(".repeat(30_000) + "1" + ")".repeat(30_000),
        "ABS(".repeat(100) + "1" + ")".repeat(100),
        "NOT ".repeat(10_000) + "1",
        "-".repeat(10_000) + "1",
        "age" + "+1".repeat(30_000),
        "age" + "+1".repeat(1_900),
        "age" + " BETWEEN 1 AND 1".repeat(900),
        "CASE WHEN ".repeat(1_000),
        "NULLIF(".repeat(60) + "age" + ", 1)".repeat(60),
        "COALESCE(".repeat(60) + "born" + ", born)".repeat(60) + " + INTERVAL name DAY");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("oversized")
  @Timeout(5)
  void refusesWhatIsTooLargeAtOnce(String text) {
    assertThatThrownBy(() -> compile(text)).isInstanceOf(InvalidRule.class);
  }

  @Test
  @Timeout(5)
  void takesLongListsAndDeepChoices() {
    String list = IntStream.range(0, 10_000).mapToObj(String::valueOf).collect(joining(","));
    String chain = IntStream.range(0, 500).mapToObj(n -> "age = " + n).collect(joining(" OR "));
    String nested = "DATE(COALESCE(".repeat(30) + "born" + ", born))".repeat(30);

    assertThat(compile("age IN (" + list + ")").test(ROW)).isTrue();
    assertThat(compile(chain).test(ROW)).isTrue();
    assertThat(compile("DAYOFYEAR(" + nested + ")").evaluate(ROW)).isEqualTo(60L);
  }

  @Test
  @Timeout(5)
  void matchesInLinearTime() {
    Object[] row = {null, "a".repeat(50_000)};

    assertThat(compile("name REGEXP '^(a+)+b'").test(row)).isFalse();
    assertThat(compile("name LIKE '%a%a%a%a%a%a%a%b'").test(row)).isFalse();
  }

  @Test
  void anyTextCompilesOrIsRefused() {
    List<String> words =
        Splitter.on(' ')
            .splitToList(
                "age name born 1 .5 1e 0x 0xZ x'4' b'2' 'a' `a` _utf8mb4 N ( ( ) ) , . + - ! = < -> NOT AND IN IS NULL LIKE ESCAPE"
                    + " BETWEEN CASE WHEN THEN END CAST( AS CHAR DECIMAL( CONVERT( USING TRIM( FROM FOR INTERVAL DAY DATE"
                    + " TIME TIMESTAMP COLLATE BINARY EXTRACT( TIMESTAMPDIFF( SUBSTRING( IF( ANY DEFAULT VALUES");
    Random random = new Random(1);
    int compiled = 0;
    for (int i = 0; i < 30_000; i++) {
      String text =
          random
              .ints(1 + random.nextInt(6), 0, words.size())
              .mapToObj(words::get)
              .collect(joining(" "));
      Throwable thrown = catchThrowable(() -> compile(text));
      assertThat(thrown == null || thrown instanceof InvalidRule)
          .as("%s: %s", text, thrown)
          .isTrue();
      compiled += thrown == null ? 1 : 0;
    }
    assertThat(compiled).isGreaterThan(100);
  }

  @Test
  void logicHasThreeValues() {
    Object[] unknownAge = new Object[COLUMNS.size()];

    assertThat(compile("NOT (age = 1)").test(unknownAge)).isNull();
    assertThat(compile("age = 1 OR TRUE").test(unknownAge)).isTrue();
    assertThat(compile("age = 1 AND FALSE").test(unknownAge)).isFalse();
    assertThat(compile("age NOT IN (1, NULL)").test(ROW)).isNull();
  }

  @Test
  void aBareColumnKeepsItsTypeAndValue() {
    Expression rule = compile("(shape)");

    assertThat(rule.type()).isEqualTo(COLUMNS.get(5).type());
    assertThat(rule.evaluate(ROW)).isSameAs(ROW[5]);
    assertThatThrownBy(() -> RuleCompiler.knowing(FACTS).compileCondition("shape", COLUMNS))
        .isInstanceOf(InvalidRule.class);
  }

  @Test
  void listsEachColumnReadOnce() {
    assertThat(compile("CONCAT(born, age, AGE)").columnsRead()).containsExactly(0, 4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          `order` - age                       ~ A result is out of the range of BIGINT UNSIGNED.
          REPEAT(name, age * 100000000)       ~ A text grows past max_allowed_packet, or past 64 MB.
          LPAD(name, age * 100000000, name)   ~ A text grows past max_allowed_packet, or past 64 MB.
          """)
  void failsOnARowWithoutQuotingIt(String text, String reason) {
    assertThatThrownBy(() -> compile(text).evaluate(ROW))
        .isInstanceOf(RuleFailure.class)
        .hasMessage(reason);
  }

  @Test
  void illFormedTextFailsOnlyWhereItIsRead() {
    Object[] row = {null, new byte[] {(byte) 0xED, (byte) 0xA0, (byte) 0x80}};

    assertThat(compile("name IS NOT NULL").test(row)).isTrue();
    assertThatThrownBy(() -> compile("TRIM(name)").evaluate(row)).isInstanceOf(RuleFailure.class);
  }

  @Test
  void honoursOrRefusesSqlModes() {
    assertThat(under("ANSI_QUOTES", "\"age\"").evaluate(ROW)).isEqualTo(12L);
    assertThat(under("NO_BACKSLASH_ESCAPES", "LENGTH('\\n')").evaluate(ROW)).isEqualTo(2L);
    assertThat(under("NO_UNSIGNED_SUBTRACTION", "`order` - age").evaluate(ROW)).isEqualTo(-12L);
    assertThatThrownBy(() -> under("PIPES_AS_CONCAT", "age || 1")).isInstanceOf(InvalidRule.class);
    assertThatThrownBy(() -> under("HIGH_NOT_PRECEDENCE", "NOT age = 1"))
        .isInstanceOf(InvalidRule.class);
    assertThatThrownBy(() -> under("EMPTY_STRING_IS_NULL", "name = ''"))
        .isInstanceOf(InvalidRule.class);
    assertThatThrownBy(() -> under("ORACLE", "age")).isInstanceOf(InvalidRule.class);
  }

  private static Expression under(String mode, String text) {
    Map<String, String> facts = new HashMap<>(FACTS);
    facts.put("sql_mode", mode);
    return RuleCompiler.knowing(facts).compile(text, COLUMNS);
  }

  private static Expression compile(String text) {
    return under("", text);
  }
}
