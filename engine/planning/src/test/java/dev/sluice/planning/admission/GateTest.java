package dev.sluice.planning.admission;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.sluice.core.pipeline.Descent;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Admission;
import dev.sluice.core.plan.SeenDdl;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Renames;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.planning.source.SourceTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The entry omits ssn, and first ran with id, name, ssn and note. */
class GateTest {
  private static final TableName TABLE = new TableName("raw", "t");
  private static final RuleSet OMITS_SSN = new RuleSet(List.of(), List.of(), List.of("ssn"));
  private static final RuleSet NO_RULES = new RuleSet(List.of(), List.of(), List.of());
  private static final RuleSet TRIMS_CITY =
      OMITS_SSN.withExpressions(List.of(), List.of(new RuleSet.Rule("city", "TRIM(city)")));
  private static final String FIRST = "id name ssn note";
  private static final SeenDdl QUIET = new SeenDdl(Map.of(), List.of(), List.of(), null, true);

  private RuleSet rules = OMITS_SSN;
  private List<String> admit = List.of();
  private Map<String, String> formulas = Map.of();
  private Set<String> elsewhere = Set.of();
  private @Nullable RuleSet pattern;
  private String columns = FIRST;
  private Admission admission = Gate.taking(Column.names(columns(FIRST)), OMITS_SSN);

  @Test
  void aNewColumnWaitsForAsLongAsItIsNotAdmitted() {
    assertThat(heldBack(FIRST + " City", QUIET)).containsExactly("City");
    admit = List.of("city");
    assertThat(heldBack(FIRST + " City zip", QUIET)).containsExactly("zip");
    admit = List.of("*");
    assertThat(heldBack(columns, QUIET)).isEmpty();
    admit = List.of("t.zip");
    assertThat(heldBack(columns, QUIET)).containsExactly("City");
  }

  @Test
  void aColumnThatWasTakenKeepsFlowingUnderANewNameThatTheBinlogShows() {
    assertThat(heldBack("id title ssn note", renamed("name", "title"))).isEmpty();
    assertThat(heldBack("id label ssn note", SeenDdl.UNKNOWN)).containsExactly("label");
  }

  @Test
  void aRenameInACopyThatWasGivenUpVouchesForNothing() {
    SeenDdl inCopy = QUIET.after(new Renames(Map.of("name", "title"), List.of(), List.of(), false));
    assertThat(heldBack(FIRST + " title", inCopy)).containsExactly("title");
  }

  @Test
  void aNewColumnUnderANameThatWasJustLeftIsNew() {
    assertThat(heldBack("id name ssn old note", renamed("note", "old"))).containsExactly("note");
    assertThat(
            heldBack(
                columns,
                renamed("name", "x")
                    .after(new Renames(Map.of("x", "name"), List.of("x"), List.of(), false))))
        .containsExactly("note");
  }

  @Test
  void anAdmittedColumnKeepsFlowingUnderANewName() {
    admit = List.of("city");
    assertThat(heldBack(FIRST + " city", QUIET)).isEmpty();
    assertThat(heldBack(FIRST + " town", renamed("city", "town"))).isEmpty();
  }

  @Test
  void aCopyOfAnyNameMayHaveRenamedAHiddenColumn() {
    admit = List.of("*");
    assertThat(
            heldBack(
                "id name tax note", QUIET.after(new Renames(Map.of(), List.of(), List.of(), true))))
        .containsExactly("tax");
  }

  @Test
  void aRuleMayReadASwappedColumnOnlyIfTheOtherEntryHadTheSameRule() {
    RuleSet.Rule lower = new RuleSet.Rule("ssn", "LOWER(ssn)");
    rules = new RuleSet(List.of(), List.of(lower), List.of());
    heldBack(
        FIRST,
        QUIET.afterTrade(
            List.of(
                "id",
                "name",
                "note",
                SeenDdl.treatment(
                    lower.name(), new RuleSet(List.of(), List.of(lower), List.of())))));
    assertThat(admission.suspect()).isEmpty();
    heldBack(
        FIRST,
        QUIET.afterTrade(
            List.of(
                "id",
                "name",
                "note",
                SeenDdl.treatment(
                    "ssn",
                    new RuleSet(
                        List.of(), List.of(new RuleSet.Rule("ssn", "MD5(ssn)")), List.of())))));
    assertThat(admission.suspect()).containsExactly("ssn");
  }

  @Test
  void aHiddenColumnStaysOutUnderAnyNameUntilThatNameIsAdmitted() {
    admit = List.of("*");
    assertThat(heldBack("id name note ssn", renamed("ssn", "note", "note", "ssn")))
        .containsExactly("note");
    assertThat(heldBack("id name later ssn", renamed("note", "later"))).containsExactly("later");
    admit = List.of("*", "later");
    assertThat(heldBack(columns, QUIET)).isEmpty();
  }

  @Test
  void anAdmittedNameThatAHiddenColumnTakesMustBeAdmittedAnew() {
    admit = List.of("city");
    assertThat(heldBack(FIRST + " city", QUIET)).isEmpty();
    assertThat(heldBack("id name city note", renamed("ssn", "city"))).containsExactly("city");
    admit = List.of();
    assertThat(heldBack(columns, QUIET)).containsExactly("city");
    admit = List.of("city");
    assertThat(heldBack(columns, QUIET)).isEmpty();
  }

  @Test
  void aColumnThatIsDroppedAndAddedAgainIsNew() {
    assertThat(
            heldBack(FIRST, QUIET.after(new Renames(Map.of(), List.of("NOTE"), List.of(), false))))
        .containsExactly("note");
  }

  @Test
  void aColumnThatComesToBeGeneratedFromAHiddenOneIsHeldBack() {
    formulas = Map.of("name", "left(`ssn`,3)");
    assertThat(heldBack(FIRST, QUIET)).isEmpty();
    formulas = Map.of("name", "left(`ssn`,3)", "note", "upper(`name`)");
    assertThat(heldBack(FIRST, QUIET)).isEmpty();
    formulas = Map.of("name", "left(`ssn`,3)", "note", "upper(`ssn`)");
    assertThat(heldBack(FIRST, QUIET)).containsExactly("note");
  }

  @ParameterizedTest
  @CsvSource({
    "id name ssn note, ''",
    "id ssn name note, name note",
    "id name note, name note",
    "id name old ssn note, old",
    "id name ssn note city, ''"
  })
  void withoutTheBinlogWhateverStandsInAHiddenColumnsPlaceIsHeldBack(String now, String held) {
    admit = List.of("*");
    assertThat(String.join(" ", heldBack(now, SeenDdl.UNKNOWN))).isEqualTo(held);
  }

  @Test
  void withTheBinlogAHiddenColumnMayMoveOrGo() {
    assertThat(heldBack("id ssn name note", QUIET)).isEmpty();
    assertThat(heldBack("id name note", QUIET)).isEmpty();
  }

  @Test
  void aReplacedColumnStillHidesOnceItIsRenamed() {
    rules = new RuleSet(List.of(), List.of(new RuleSet.Rule("ssn", "NULL")), List.of());
    assertThat(heldBack("id name number note", QUIET)).containsExactly("number");
  }

  @Test
  void anEntryThatHidesNothingTakesAllButTheNamesThatAnotherHides() {
    rules = NO_RULES;
    elsewhere = Set.of("ssn", "pin");
    assertThat(heldBack(FIRST + " pin city", QUIET)).containsExactly("pin");
    rules = OMITS_SSN;
    assertThat(heldBack(columns, QUIET)).containsExactly("pin");
  }

  @Test
  void aTableThatTookAnothersPlaceGivesOnlyWhatThatOneGave() {
    rules = NO_RULES;
    admission = Gate.taking(Column.names(columns(FIRST)), NO_RULES);
    assertThat(heldBack("id name ssn city", QUIET.afterTrade(List.of("id", "name", "city"))))
        .containsExactly("ssn");
    assertThat(heldBack(columns + " copy", QUIET)).containsExactly("ssn", "copy");
  }

  @Test
  void aPatternsSetRuleDoesNotClearARenamedSecret() {
    pattern = TRIMS_CITY;
    assertThat(heldBack(FIRST, QUIET)).isEmpty();
    rules = TRIMS_CITY;
    heldBack("id name city note", renamed("ssn", "city"));
    assertThat(admission.suspect()).containsExactly("city");
  }

  @Test
  void aPatternsSetRuleDoesNotAdmitANewColumn() {
    pattern = TRIMS_CITY;
    assertThat(heldBack(FIRST, QUIET)).isEmpty();
    rules = TRIMS_CITY;
    assertThat(heldBack(FIRST + " city", QUIET)).containsExactly("city");
    admit = List.of("t.city");
    assertThat(heldBack(columns, QUIET)).isEmpty();
  }

  @Test
  void aSetRuleThatAPatternGainsAdmitsTheColumnThatWaited() {
    pattern = OMITS_SSN;
    assertThat(heldBack(FIRST + " city", QUIET)).containsExactly("city");
    pattern = TRIMS_CITY;
    rules = TRIMS_CITY;
    assertThat(heldBack(columns, QUIET)).isEmpty();
    assertThat(heldBack(columns, QUIET)).isEmpty();
  }

  private List<String> heldBack(String now, SeenDdl ddl) {
    TableEntry entry =
        new TableEntry(
            TABLE,
            new Origin.Table(),
            TABLE,
            null,
            rules,
            admit,
            List.of(),
            null,
            null,
            false,
            null,
            null,
            0,
            Map.of(),
            pattern == null
                ? Descent.of(rules)
                : new Descent(List.of(TableEntry.of(TABLE, TABLE, pattern)), null, null, false));
    TableSchema schema = new TableSchema(TABLE, columns(now), List.of(), 0, false, true, "");
    Gate gate = new Gate(entry, new SourceTable(schema, List.of(), formulas), admission);
    gate.follow(ddl);
    if (!ddl.complete()) {
      gate.guessRenames(columns(columns));
    }
    columns = now;
    admission = gate.decide(elsewhere::contains);
    return admission.heldBack();
  }

  private static SeenDdl renamed(String... pairs) {
    Map<String, String> names = new HashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      names.put(pairs[i], pairs[i + 1]);
    }
    return QUIET.after(new Renames(names, List.copyOf(names.keySet()), List.of(), false));
  }

  private static List<Column> columns(String names) {
    return Splitter.on(' ')
        .splitToStream(names)
        .map(
            name ->
                new Column(
                    name,
                    name.equals("id")
                        ? ColumnType.of(SqlType.INT)
                        : ColumnType.text(9, "utf8mb4_bin"),
                    true))
        .toList();
  }
}
