package dev.sluice.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.ServerProbe;
import dev.sluice.core.schema.SqlType;
import dev.sluice.rules.RuleFunction.ValueType;
import dev.sluice.rules.compile.RuleCompiler;
import dev.sluice.rules.user.FunctionJars;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each jar here only names classes of this test. */
class UserFunctionsTest {
  private static final ServerProbe SOURCE =
      sql ->
          List.of(
              List.of(
                  sql.contains("VERSION")
                      ? "MariaDB"
                      : sql.contains("collation") ? "utf8mb4_bin" : ""));
  private static final List<Column> COLUMNS =
      List.of(
          new Column("age", ColumnType.of(SqlType.INT), true),
          new Column("name", ColumnType.text(20, "utf8mb4_bin"), true),
          new Column("born", ColumnType.of(SqlType.DATE), true),
          new Column("never", ColumnType.of(SqlType.DATE), true),
          new Column("nothing", ColumnType.of(SqlType.INT), true));
  private static final Object[] ROW = {12L, "张三", "2024-02-29", "0000-00-00", null};

  /** What the next jar that is loaded declares. */
  private static RuleFunction next;

  @TempDir Path folder;

  private interface Body {
    Object apply(Object argument) throws Exception;
  }

  private record Fake(
      String name, List<ValueType> parameters, ValueType result, int version, Body body)
      implements RuleFunction {
    Fake(ValueType parameter, ValueType result, Body body) {
      this("mine", List.of(parameter), result, 1, body);
    }

    @Override
    public Object apply(List<Object> arguments) throws Exception {
      return body.apply(arguments.get(0));
    }
  }

  public static class Provider implements RuleFunction {
    private final RuleFunction function = next;

    @Override
    public String name() {
      return function.name();
    }

    @Override
    public List<ValueType> parameters() {
      return function.parameters();
    }

    @Override
    public ValueType result() {
      return function.result();
    }

    @Override
    public int version() {
      return function.version();
    }

    @Override
    public Object apply(List<Object> arguments) throws Exception {
      return function.apply(arguments);
    }
  }

  public static final class Twin extends Provider {}

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '§',
      textBlock =
          """
          TEXT     ~ Mine(name)                   ~ String        ~ 张三       ~ longtext
          TEXT     ~ MINE(age) = '12'             ~ String        ~ 1          ~ int
          BYTES    ~ HEX(MINE(name))              ~ byte[]        ~ E5BCA0E4B889 ~ longtext
          BOOLEAN  ~ MINE(age)                    ~ Boolean       ~ 1          ~ int
          INTEGER  ~ MINE(age) + 1                ~ Long          ~ 13         ~ bigint
          DECIMAL  ~ CAST(MINE(age * 1.5) AS DECIMAL(5,2)) ~ BigDecimal ~ 18.00 ~ decimal(5,2)
          DOUBLE   ~ MINE(age)                    ~ Double        ~ 12.0       ~ double
          DATE     ~ MINE(born)                   ~ LocalDate     ~ 2024-02-29 ~ date
          DATETIME ~ MINE(born - INTERVAL 1 MICROSECOND) ~ LocalDateTime ~ 2024-02-28 23:59:59.999999 ~ datetime(6)
          """)
  void carriesEachTypeThereAndBack(
      ValueType type, String text, String seenAs, String value, String column) throws IOException {
    install(
        new Fake(
            type, type, given -> given.getClass().getSimpleName().equals(seenAs) ? given : null));
    RuleCompiler bridge = bridge();
    Expression planned = bridge.compile(text, COLUMNS);

    assertThat(planned.type().declaration()).isEqualTo(column);
    assertThat(planned.evaluate(ROW)).hasToString(value);
    assertThat(worker(bridge.facts()).compile(text, COLUMNS).evaluate(ROW)).hasToString(value);
  }

  @Test
  void givesNullForANullArgumentOrResult() throws IOException {
    install(onText(given -> given.equals("12") ? null : "called"));

    assertThat(evaluate("MINE(nothing)")).isNull();
    assertThat(evaluate("MINE(age)")).isNull();
    assertThat(evaluate("MINE(COALESCE(nothing, 0))")).isEqualTo("called");
  }

  @Test
  void failsTheRowWithoutShowingItsValues() throws IOException {
    install(onText(given -> Integer.parseInt((String) given)));
    assertFails("MINE(name)", "MINE threw java.lang.NumberFormatException.");
    assertFails("MINE(age)", "MINE gave a java.lang.Integer that is no valid TEXT.");

    install(
        onText(
            given -> {
              throw given.equals("12") ? new NoClassDefFoundError() : new StackOverflowError();
            }));
    assertFails("MINE(age)", "MINE threw java.lang.NoClassDefFoundError.");
    assertFails("MINE(name)", "MINE threw java.lang.StackOverflowError.");

    install(
        onText(
            given -> {
              throw new RuleFailure("The check digit is wrong.");
            }));
    assertFails("MINE(name)", "MINE failed: The check digit is wrong.");
  }

  @Test
  void failsOnValuesThatOneSideCannotHold() throws IOException {
    Map<ValueType, Object> results =
        Map.of(
            ValueType.TEXT, String.valueOf((char) 0xD800),
            ValueType.DOUBLE, Double.NaN,
            ValueType.DECIMAL, new BigDecimal("1e35"),
            ValueType.DATE, LocalDate.MAX,
            ValueType.DATETIME, LocalDateTime.MIN);
    for (var result : results.entrySet()) {
      install(new Fake(ValueType.DATE, result.getKey(), given -> result.getValue()));
      assertThatThrownBy(() -> evaluate("MINE(born)"))
          .isInstanceOf(RuleFailure.class)
          .hasMessageEndingWith("is no valid " + result.getKey() + ".");
    }
    assertFails("MINE(never)", "A function is given a date that is not in the calendar.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "trim",
        "NOW",
        "CURDATE",
        "CURRENT_DATE",
        "CAST",
        "COUNT",
        "SELECT",
        "DATE_ADD",
        "a b",
        "+",
        ""
      })
  void refusesANameThatIsTaken(String name) throws IOException {
    install(new Fake(name, List.of(), ValueType.TEXT, 1, given -> given));
    assertRefused("age", "is built in or cannot be a function's name");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parse_date", "PHONE_E164", "CONVERT_TZ", "JSON_OBJECT"})
  void replacesABuiltInFunctionWhoseNameWasOnceFree(String name) throws IOException {
    install(new Fake(name, List.of(ValueType.TEXT), ValueType.TEXT, 1, given -> "mine " + given));
    String text = name + "(age)";

    assertThat(evaluate(text)).isEqualTo("mine 12");
    assertThat(worker(factsOf(text)).compile(text, COLUMNS).evaluate(ROW)).isEqualTo("mine 12");
  }

  @Test
  void aPlanThatUsesTheBuiltInFunctionKeepsItOnAWorkerWithTheUsers() throws IOException {
    String text = "PARSE_DATE(born, '%Y-%m-%d')";
    Map<String, String> facts = factsOf(text);
    install(new Fake("PARSE_DATE", List.of(ValueType.TEXT), ValueType.TEXT, 1, given -> "mine"));

    assertThat(worker(facts).compile(text, COLUMNS).evaluate(ROW)).isEqualTo("2024-02-29");
  }

  @Test
  void refusesBadCallsAndBadFolders() throws IOException {
    install(onText(given -> given));
    assertRefused("MINE(age, age)", "MINE is given 2 arguments.");

    writeJar("twin.jar", Twin.class.getName());
    assertRefused("age", "are the function MINE");
    writeJar("twin.jar", "no.such.Function");
    assertRefused("age", "no.such.Function");
    Files.writeString(folder.resolve("twin.jar"), "half a download");
    assertRefused("age", "twin.jar");
  }

  @Test
  void changesThePlanOnlyWhenTheCodeOfAFunctionInUseChanges() throws IOException {
    install(onText(given -> given));
    Map<String, String> using = factsOf("MINE(name)");
    Map<String, String> notUsing = factsOf("age");
    install(onText(given -> given));
    assertThat(factsOf("MINE(name)")).isEqualTo(using);

    writeJar("library.jar", "# Any other content.");
    assertThat(factsOf("MINE(name)")).isNotEqualTo(using);
    assertThat(factsOf("age")).isEqualTo(notUsing);
  }

  @Test
  void aWorkerWaitsForTheVersionThatThePlanNotes() throws IOException {
    install(version(2, ValueType.TEXT));
    RuleCompiler worker = worker(factsOf("MINE(name)"));

    install(version(1, ValueType.TEXT));
    assertThatThrownBy(() -> worker.compile("MINE(name)", COLUMNS))
        .hasMessageContaining("lacks the function MINE, in version 2 or later");

    install(version(3, ValueType.TEXT));
    assertThat(worker.compile("MINE(name)", COLUMNS).evaluate(ROW)).isEqualTo("version 3");
  }

  @Test
  void recordsFromBeforeAChangeOfTypesFailAndBlockNothing() throws IOException {
    install(version(1, ValueType.TEXT));
    Map<String, String> before = factsOf("MINE(name)");
    install(version(2, ValueType.DATE));

    Expression old = worker(before).compile("MINE(name)", COLUMNS);
    assertThatThrownBy(() -> old.evaluate(ROW)).isInstanceOf(RuleFailure.class);
  }

  private static Fake onText(Body body) {
    return new Fake(ValueType.TEXT, ValueType.TEXT, body);
  }

  private static Fake version(int number, ValueType result) {
    return new Fake("mine", List.of(ValueType.TEXT), result, number, given -> "version " + number);
  }

  private void install(RuleFunction function) throws IOException {
    next = function;
    writeJar("mine " + function.version() + ".jar", Provider.class.getName());
  }

  private void writeJar(String name, String provider) throws IOException {
    try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(folder.resolve(name)))) {
      jar.putNextEntry(new ZipEntry("META-INF/services/" + RuleFunction.class.getName()));
      jar.write(provider.getBytes(UTF_8));
    }
  }

  private RuleCompiler bridge() {
    return RuleCompiler.asking(SOURCE).with(new FunctionJars(folder.toString()));
  }

  private RuleCompiler worker(Map<String, String> facts) {
    return RuleCompiler.knowing(facts).with(new FunctionJars(folder.toString()));
  }

  private Map<String, String> factsOf(String text) {
    RuleCompiler compiler = bridge();
    compiler.compile(text, COLUMNS);
    return compiler.facts();
  }

  private Object evaluate(String text) {
    return bridge().compile(text, COLUMNS).evaluate(ROW);
  }

  private void assertFails(String text, String reason) {
    assertThatThrownBy(() -> evaluate(text)).isInstanceOf(RuleFailure.class).hasMessage(reason);
  }

  private void assertRefused(String text, String cause) {
    assertThatThrownBy(() -> evaluate(text))
        .isInstanceOf(InvalidRule.class)
        .hasMessageContaining(cause);
  }
}
