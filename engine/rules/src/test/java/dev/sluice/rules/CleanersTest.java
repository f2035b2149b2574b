package dev.sluice.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.i18n.phonenumbers.PhoneNumberUtil;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.rules.compile.RuleCompiler;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** PARSE_DATE and PHONE_E164, which no server has. */
class CleanersTest {
  private static final Map<String, String> FACTS =
      Map.of("sql_mode", "", "flavour", "MariaDB", "collation_connection", "utf8mb4_bin");
  private static final List<Column> COLUMNS =
      List.of(
          new Column("text", ColumnType.text(40, "utf8mb4_bin"), true),
          new Column("region", ColumnType.text(4, "utf8mb4_bin"), true),
          new Column("raw", ColumnType.bytes(40), true));

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '§',
      textBlock =
          """
          2024-02-29          ~ '%d/%m/%Y', '%Y-%m-%d'     ~ 2024-02-29
          01/02/2024          ~ '%d/%m/%Y', '%m/%d/%Y'     ~ 2024-02-01
          02/13/2024          ~ '%d/%m/%Y', '%m/%d/%Y'     ~ 2024-02-13
          31-01-24            ~ '%Y-%m-%d', '%d-%m-%y'     ~ 2024-01-31
          §  1/2/2024 §       ~ '%e/%c/%Y'                 ~ 2024-02-01
          20240131            ~ ' %Y%m%d '                 ~ 2024-01-31
          march 3RD, 2021     ~ '%M %D, %Y'                ~ 2021-03-03
          2024年1月5日         ~ '%Y年%m月%d日'              ~ 2024-01-05
          2024-01-31          ~ '%Y-%m-%d %T', '%Y-%m-%d'  ~ 2024-01-31 00:00:00
          2024-01-31 10:20:30 ~ '%Y-%m-%d', '%Y-%m-%d %T'  ~ 2024-01-31 10:20:30
          5 Jan 2024 1:02 pm  ~ '%e %b %Y %l:%i %p'        ~ 2024-01-05 13:02:00
          2024-01-31 1:2:3.5  ~ '%Y-%m-%d %T.%f'           ~ 2024-01-31 01:02:03.500000
          2024-02-31          ~ '%Y-%m-%d'                 ~
          2023-02-29          ~ '%Y-%m-%d'                 ~
          2024-00-10          ~ '%Y-%m-%d'                 ~
          2024-06-00          ~ '%Y-%m-%d'                 ~
          0000-01-01          ~ '%Y-%m-%d'                 ~
          2024-05             ~ '%Y-%m-%d'                 ~
          31/12/202           ~ '%d/%m/%Y'                 ~
          31/12/2024          ~ '%d/%m/%y'                 ~
          2024-+1-05          ~ '%Y-%m-%d'                 ~
          2024-01-31 about    ~ '%Y-%m-%d'                 ~
          2024-01-31 10:20    ~ '%Y-%m-%d %T'              ~
          2024-01-31 25:00:00 ~ '%Y-%m-%d %T'              ~
          2024年1月5           ~ '%Y年%m月%d日'              ~
          2021 March 3        ~ '%Y %M %D'                 ~
          2021 March 3xy      ~ '%Y %M %D'                 ~
          §§                  ~ '%Y-%m-%d'                 ~
                              ~ '%Y-%m-%d'                 ~
          """)
  void givesTheFirstRealDate(String text, String formats, String date) {
    byte[] bytes = text == null ? null : text.getBytes(UTF_8);
    Object[] row = {text, null, bytes};

    assertThat(compile("PARSE_DATE(text, " + formats + ")").evaluate(row)).isEqualTo(date);
    assertThat(compile("PARSE_DATE(raw, " + formats + ")").evaluate(row)).isEqualTo(date);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '§',
      textBlock =
          """
          PARSE_DATE(text, '%Y%m%d', '%d.%m.%y')     ~ date
          PARSE_DATE(text, '%Y%m%d', '%Y%m%d %H')    ~ datetime
          PARSE_DATE(text, '%Y%m%d %T.%f', '%Y%m%d') ~ datetime(6)
          PHONE_E164(text, region)                   ~ varchar(21)
          """)
  void hasATypeThatHoldsEveryResult(String text, String type) {
    assertThat(compile(text).type().declaration()).isEqualTo(type);
  }

  @Test
  void anyTextGivesARealDateOrNull() {
    Expression rule = compile("PARSE_DATE(text, '%Y-%m-%d', '%D %M %y', '%y%m%d')");
    List<String> pieces = DirtyTable.list("2024-|2024-02-|0|1|2|29|31|-|+| |th|s|Feb|é|😀");
    Random random = new Random(1);
    int dates = 0;
    for (int i = 0; i < 20_000; i++) {
      String text =
          random.ints(random.nextInt(7), 0, pieces.size()).mapToObj(pieces::get).collect(joining());
      if (rule.evaluate(new Object[] {text}) instanceof String date) {
        assertThat(LocalDate.parse(date)).hasToString(date);
        dates++;
      }
    }
    assertThat(dates).isGreaterThan(50);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          (650) 253-0000             ~ US  ~ +16502530000
          650.253.0000 ext. 12       ~ us  ~ +16502530000
          020 7031 3000              ~ gB  ~ +442070313000
          011 44 20 7031 3000        ~ US  ~ +442070313000
          １３８-0013-8000            ~ CN  ~ +8613800138000
          +44 20 7031 3000           ~ US  ~ +442070313000
          +44 20 7031 3000           ~     ~ +442070313000
          +44 20 7031 3000           ~ ??  ~ +442070313000
          020 7031 3000              ~     ~
          020 7031 3000              ~ UK  ~
          253-0000                   ~ US  ~
          (123) 456-7890             ~ US  ~
          n/a                        ~ US  ~
          ;phone-context=+1;tel:650  ~ US  ~
                                     ~ US  ~
          """)
  void givesAValidNumberInE164(String text, String region, String number) {
    assertThat(compile("PHONE_E164(text, region)").evaluate(new Object[] {text, region}))
        .isEqualTo(number);
  }

  @Test
  void takesAConstantRegionOrNullAndANumberThatIsNotText() {
    Object[] row = {"+1 650 253 0000"};

    assertThat(compile("PHONE_E164(text, NULL)").evaluate(row)).isEqualTo("+16502530000");
    assertThat(compile("PHONE_E164(6502530000, 'us')").evaluate(row)).isEqualTo("+16502530000");
  }

  @Test
  void illFormedTextGivesNull() {
    byte[] illFormed = {(byte) 0xED, (byte) 0xA0, (byte) 0x80};
    Object[] row = {illFormed, illFormed, illFormed};

    assertThat(compile("PARSE_DATE(text, '%Y%m%d')").evaluate(row)).isNull();
    assertThat(compile("PARSE_DATE(raw, '%Y%m%d')").evaluate(row)).isNull();
    assertThat(compile("PHONE_E164(text, region)").evaluate(row)).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '§',
      textBlock =
          """
          PARSE_DATE(text)                      ~ Give it 2 or more
          PARSE_DATE(text, region)              ~ must be constant text
          PARSE_DATE(text, '%Y%m%d', '%Y-%m')   ~ would never match
          PARSE_DATE(text, '%T')                ~ would never match
          PARSE_DATE(text, '%Y %j')             ~ PARSE_DATE in a rule cannot read %j
          PHONE_E164(text, 'UK')                ~ no region 'UK'. Use a two-letter ISO 3166 code
          PHONE_E164(text, 44)                  ~ no region '44'
          """)
  void refusesWithTheReasonAndARemedy(String text, String expected) {
    InvalidRule refusal = catchThrowableOfType(InvalidRule.class, () -> compile(text));

    assertThat(refusal.getMessage() + " " + refusal.remedy()).contains(expected);
  }

  @Test
  void notesTheVersionOfEachFunctionThatARuleCalls() {
    RuleCompiler compiler = RuleCompiler.knowing(FACTS);
    compiler.compile("PARSE_DATE(text, '%Y%m%d')", COLUMNS);
    assertThat(compiler.facts())
        .containsEntry(Plan.USER_FUNCTION + "PARSE_DATE", "1")
        .doesNotContainKey(Plan.USER_FUNCTION + "PHONE_E164");

    compiler.compile("PHONE_E164(text, region)", COLUMNS);
    String version = compiler.facts().get(Plan.USER_FUNCTION + "PHONE_E164");
    assertThat(PhoneNumberUtil.class.getProtectionDomain().getCodeSource().getLocation().getPath())
        .endsWith("libphonenumber-" + version + ".jar");
  }

  @Test
  void compilesFromTheFactsOfOlderVersions() {
    Map<String, String> older = new HashMap<>(FACTS);
    older.put(Plan.USER_FUNCTION + "PARSE_DATE", "0");
    older.put(Plan.USER_FUNCTION + "PHONE_E164", "8.13.0");
    RuleCompiler worker = RuleCompiler.knowing(older);
    Object[] row = {};

    assertThat(worker.compile("PARSE_DATE('20240131', '%Y%m%d')", COLUMNS).evaluate(row))
        .isEqualTo("2024-01-31");
    assertThat(worker.compile("PHONE_E164('6502530000', 'US')", COLUMNS).evaluate(row))
        .isEqualTo("+16502530000");
  }

  private static Expression compile(String text) {
    return RuleCompiler.knowing(FACTS).compile(text, COLUMNS);
  }
}
