package dev.sluice.proof.postgres;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.common.collect.Iterables;
import dev.sluice.core.lane.MessageRange;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.ServerCatalog;
import dev.sluice.database.Session;
import dev.sluice.database.SignInErrors;
import dev.sluice.database.store.Bridges;
import dev.sluice.database.store.Deferrals;
import dev.sluice.database.store.Offsets;
import dev.sluice.database.store.Readers;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.Views;
import dev.sluice.database.write.TableBatch;
import dev.sluice.database.write.TargetRows;
import dev.sluice.planning.Planner;
import dev.sluice.planning.check.Inspection;
import dev.sluice.planning.cleaning.Cleaner;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How tables in PostgreSQL are named, altered, checked and written. */
class PostgresTablesTest {
  private static final Pair PAIR = Pair.shared();

  @Test
  void namesWorkUnquotedAndNoneIsCut() {
    PAIR.source.execute(
        """
        CREATE TABLE raw.Names (UserId INT PRIMARY KEY, `order` INT, `a"b ?` VARCHAR(9), Story TEXT, KEY (`order`), KEY (Story(10)));
        INSERT INTO raw.Names VALUES (1, 2, 'x', REPEAT(MD5(1), 500));
        CREATE TABLE raw.long_names (id INT PRIMARY KEY, xmin INT, %s INT);
        CREATE TABLE raw.%s LIKE raw.Names
        """
            .formatted("名".repeat(22), "t".repeat(64)));
    PAIR.copy("Names", "");
    assertThat(PAIR.rows("SELECT UserId, \"order\", \"a\"\"b ?\", length(Story) FROM clean.Names"))
        .containsExactly("1|2|x|16000");
    assertThat(PAIR.rows("SELECT indexname FROM pg_indexes WHERE tablename = 'names' ORDER BY 1"))
        .containsExactly("names_order_idx", "names_pkey");

    assertThatThrownBy(() -> PAIR.prepare("long_names", ""))
        .hasMessageContainingAll("has 66 bytes", "system column named xmin", "under rename");
    assertThatThrownBy(() -> PAIR.prepare("t".repeat(64), ""))
        .hasMessageContainingAll("has 64 bytes", "another name under to");
    PAIR.prepare("long_names", "rename: {xmin: Least, " + "名".repeat(22) + ": short}");
    assertThat(PAIR.columns("long_names"))
        .containsExactly("id integer", "least integer", "short integer");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ADD w DATE FIRST | v character varying(4), n integer, w date
      MODIFY v VARCHAR(40), MODIFY n BIGINT UNSIGNED | v character varying(40), n numeric(20,0)
      MODIFY v VARCHAR(2), MODIFY n TINYINT | v character varying(4), n integer
      MODIFY v INT, MODIFY n VARCHAR(20) | v integer, n character varying(20)
      MODIFY v BLOB, MODIFY n DOUBLE | v bytea, n double precision
      MODIFY v VARCHAR(4) CHARACTER SET latin1, MODIFY n DECIMAL(6,2) | v character varying(4), n numeric(12,2)
      CHANGE v Word VARCHAR(4) | word character varying(4), n integer
      DROP v | n integer
      DROP PRIMARY KEY, ADD PRIMARY KEY (n, v) | v character varying(4), n integer
      """)
  void theTargetFollowsAnAlter(String change, String columns) throws InterruptedException {
    String table = "altered" + Integer.toHexString(change.hashCode());
    PAIR.source.execute(
        "CREATE TABLE raw.%1$s (id INT PRIMARY KEY, v VARCHAR(4), n INT NOT NULL, KEY (v)); INSERT INTO raw.%1$s SELECT d, d, d FROM raw.digits"
            .formatted(table));
    PAIR.copy(table, "");
    PAIR.source.execute("ALTER TABLE raw." + table + " " + change);

    assertThat(PAIR.differences(PAIR.prepare(table, ""))).isEmpty();
    assertThat(String.join(", ", PAIR.columns(table))).isEqualTo("id integer, " + columns);
    assertThat(PAIR.differences(PAIR.copy(table, ""))).isEmpty();
  }

  @Test
  void oldValuesThatDoNotConvertAreClearedAndAColumnThatAViewReadsIsEmptied()
      throws InterruptedException {
    PAIR.source.execute(
        "CREATE TABLE raw.cleared (id VARCHAR(9) PRIMARY KEY, v VARCHAR(9) NOT NULL, w INT); INSERT INTO raw.cleared VALUES ('1', 'x', 5), ('01', '2', 5)");
    PAIR.copy("cleared", "");
    PAIR.target.execute("CREATE VIEW public.analysts AS SELECT w FROM clean.cleared");
    PAIR.source.execute(
        "DELETE FROM raw.cleared WHERE id = '1'; ALTER TABLE raw.cleared MODIFY id INT, MODIFY v INT NOT NULL, DROP w");

    assertThat(PAIR.differences(PAIR.copy("cleared", ""))).isEmpty();
    assertThat(PAIR.rows("SELECT * FROM clean.cleared")).containsExactly("1|2|NULL");
  }

  @Test
  void aRefusedRowOfYourOwnTableCostsNoOtherRow() throws InterruptedException {
    PAIR.source.execute(
        """
        CREATE TABLE raw.own (id BIGINT UNSIGNED PRIMARY KEY, name VARCHAR(20), n INT, price DECIMAL(6,2), total DECIMAL(6,2), code INT);
        INSERT INTO raw.own SELECT n, 'ok', 1, 1.5, 1.25, n FROM raw.numbers WHERE n < 30;
        UPDATE raw.own SET name = 'too long for it' WHERE id = 1; UPDATE raw.own SET n = 70000 WHERE id = 2;
        UPDATE raw.own SET price = 1.55 WHERE id = 3; UPDATE raw.own SET n = -1 WHERE id = 4;
        UPDATE raw.own SET code = 0 WHERE id = 5; UPDATE raw.own SET name = 'secret' WHERE id = 6;
        UPDATE raw.own SET id = 18446744073709551615 WHERE id = 7
        """);
    PAIR.target.execute(
        """
        SET ROLE writer;
        CREATE TABLE clean.own (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, "Name" varchar(8), n smallint CONSTRAINT positive CHECK (n > 0),
          price numeric(5,1), total numeric, code int UNIQUE DEFERRABLE INITIALLY DEFERRED, tags text[] DEFAULT '{}', twice int GENERATED ALWAYS AS (2 * n) STORED);
        CREATE FUNCTION clean.picky() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF NEW."Name" = 'secret' THEN RAISE 'no %', NEW."Name"; END IF; RETURN NEW; END $$;
        CREATE TRIGGER picky BEFORE INSERT ON clean.own FOR EACH ROW EXECUTE FUNCTION clean.picky()
        """);
    Cleaner cleaner = PAIR.copy("own", "");

    assertThat(PAIR.rejects("own"))
        .containsExactly(
            "id=1|Name|The value is too long for the target's column. (error 22001)",
            "id=18446744073709551615|id|The value is out of the range of the target's column. (error 22003)",
            "id=2|n|The value is out of the range of the target's column. (error 22003)",
            "id=3|price|The target's column would round, cut or pad the value.",
            "id=4|positive|A CHECK constraint of the target refused the row, or no partition takes it. (error 23514)",
            "id=5|code|Another row of the target holds the same value in a unique key. (error 23505)",
            "id=6||A trigger of the target refused the row. (error P0001)");
    assertThat(PAIR.rows("SELECT DISTINCT price, total, twice, count(*) OVER () FROM clean.own"))
        .containsExactly("1.5|1.25|2|23");
    assertThat(PAIR.differences(cleaner)).hasSize(7).allMatch(found -> found.startsWith("REFUSED"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      CREATE UNLOGGED TABLE T (id text PRIMARY KEY, at timestamptz(0)) | is unlogged
      CREATE TABLE T (id text PRIMARY KEY, at timestamp(0)) | cannot hold a timestamp
      CREATE TABLE T (id char(9) PRIMARY KEY, at timestamptz(0)) | would not tell rows apart
      CREATE TABLE T (id text PRIMARY KEY, at timestamptz(0)); CREATE TABLE T_child (id text REFERENCES T ON DELETE CASCADE) | A foreign key refers
      CREATE TABLE T (id text PRIMARY KEY) | has no column at
      """)
  void aTableThatCannotBeKeptRightIsRefusedWithTheStatementThatMendsIt(String ddl, String cause)
      throws InterruptedException {
    String table = "unfit" + Integer.toHexString(ddl.hashCode());
    PAIR.source.execute(
        "CREATE TABLE raw.%1$s (id VARCHAR(9) PRIMARY KEY, at TIMESTAMP NULL); INSERT INTO raw.%1$s VALUES ('a ', NOW())"
            .formatted(table));
    PAIR.target.execute("SET ROLE writer; " + ddl.replaceAll(" T(?=[ _])", " clean." + table));

    Refusal refusal = catchThrowableOfType(Refusal.class, () -> PAIR.prepare(table, ""));
    assertThat(refusal).hasMessageContaining(cause);
    PAIR.target.execute(refusal.problems().get(0).remedy().replaceFirst(".*[Rr]un: ", ""));
    assertThat(PAIR.differences(PAIR.copy(table, ""))).isEmpty();
  }

  @Test
  void anOmittedColumnLeavesTheServersSamplesToo() {
    PAIR.source.execute(
        "CREATE TABLE raw.sampled (id INT PRIMARY KEY, phone VARCHAR(9)); INSERT INTO raw.sampled SELECT d, 'private' FROM raw.digits");
    PAIR.copy("sampled", "");
    PAIR.target.execute("ANALYZE clean.sampled");
    String samples =
        "SELECT most_common_vals FROM pg_stats WHERE tablename = 'sampled' AND attname = 'phone'";
    assertThat(PAIR.rows(samples)).containsExactly("{private}");

    new TargetRows(PAIR.servers.store(), "test", PAIR.prepare("sampled", "omit: phone").plan())
        .emptyBlanks();

    assertThat(PAIR.rows(samples)).containsExactly("NULL");
  }

  @Test
  void anIndexGoesWhenItsColumnOutgrowsIt() {
    PAIR.source.execute(
        "CREATE TABLE raw.grown (id INT PRIMARY KEY, Title VARCHAR(99), KEY (Title(20)))");
    PAIR.copy("grown", "");
    PAIR.source.execute("ALTER TABLE raw.grown MODIFY Title TEXT");

    PAIR.copy("grown", "");

    assertThat(PAIR.rows("SELECT indexname FROM pg_indexes WHERE tablename = 'grown'"))
        .containsExactly("grown_pkey");
  }

  @Test
  void adoptTakesNoTableThatIsSpeltOtherwise() {
    PAIR.source.execute("CREATE TABLE raw.theirs (id INT PRIMARY KEY)");
    PAIR.target.execute("SET ROLE writer; CREATE TABLE clean.\"Theirs\" (id INT PRIMARY KEY)");

    assertThat(PAIR.prepare("theirs", "adopt: true").plan().target().name().table())
        .isEqualTo("theirs");
  }

  @Test
  void aMissingGrantIsNamedWithTheStatementThatGivesIt() {
    PAIR.source.execute("CREATE TABLE raw.granted (id INT PRIMARY KEY)");
    Pipeline pipeline = PAIR.pipeline("from: raw.granted, to: elsewhere.granted");
    Problem problem =
        Iterables.getOnlyElement(
            Inspection.of(pipeline, any -> true, PAIR.servers).refusals().stream()
                .filter(each -> each.cause().contains("target"))
                .toList());
    assertThat(problem.cause()).isEqualTo("The target account may not write elsewhere.granted.");

    PAIR.target.execute(problem.remedy().replaceFirst(".*: ", ""));
    assertThat(Inspection.of(pipeline, any -> true, PAIR.servers).proposals()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 0, 499, 100_500, 100_999})
  void aLargeBatchMeetsNoDuplicateKeyWhereverTheTableHasARow(int held)
      throws InterruptedException, IOException {
    String table = "batch" + (held + 1);
    PAIR.source.execute(
        "CREATE TABLE raw.%s (id INT PRIMARY KEY, v INT) SELECT IF(n < 500, n, n + 100000) AS id, n AS v FROM raw.numbers"
            .formatted(table));
    PAIR.prepare(table, "");
    PAIR.target.execute(
        "INSERT INTO clean.%s SELECT %d, NULL WHERE %2$d >= 0".formatted(table, held));

    assertThat(PAIR.differences(PAIR.copy(table, ""))).isEmpty();
    assertThat(Files.readString(PAIR.log)).doesNotContain(table + "_pkey");
  }

  @Test
  void theRowsOfALockedTableWaitAsKeys() throws SQLException {
    PAIR.source.execute("CREATE TABLE raw.locked (id INT PRIMARY KEY)");
    Cleaner cleaner = PAIR.prepare("locked", "");
    try (Connection holder = PAIR.target.connect();
        Statement statement = holder.createStatement()) {
      statement.execute("BEGIN; LOCK TABLE clean.locked");
      PAIR.write(cleaner.plan(), List.of(cleaner.clean(new Object[] {7L})));
    }
    assertThat(PAIR.servers.store().deferrals().summaries("test"))
        .singleElement()
        .extracting(Deferrals.Summary::values, Deferrals.Summary::hold)
        .containsExactly(1L, Deferrals.Hold.LOCKED);
  }

  @Test
  void aTopicsOffsetMovesWithItsRowsAndAReplayChangesNothing() {
    Pipeline pipeline =
        PAIR.pipeline(
            "from: \"kafka:t\", columns: {Id: int, Name: varchar(9)}, key: Id, to: clean.topic");
    Store store = PAIR.servers.store();
    Cleaner cleaner =
        new Cleaner(
            new Planner(pipeline, PAIR.servers.source(), store).prepare(pipeline.tables().get(0)),
            null);
    Offsets.Place place = new Offsets.Place("clean.topic", "topic", 0);
    store.offsets().begin(place, 0);
    for (String name : List.of("first", "replayed")) {
      TableBatch batch =
          new TableBatch(cleaner.plan(), new MessageRange("topic", 0, 0, 1, List.of()));
      batch.add(List.of(cleaner.clean(new Object[] {1L, name})));
      PAIR.write(batch);
    }
    assertThat(PAIR.rows("SELECT id, name FROM clean.topic")).containsExactly("1|first");
    assertThat(store.offsets().next(place)).isOne();
  }

  @Test
  void aWriteToAPausedTableShowsAtOnce() {
    PAIR.source.execute(
        "CREATE TABLE raw.paused (id INT PRIMARY KEY) SELECT d AS id FROM raw.digits");
    TableName table = PAIR.copy("paused", "").plan().target().name();
    ServerCatalog server = PAIR.servers.store().session().server();
    Optional<String> before = server.writeMark(table);
    assertThat(server.writeMark(table)).isPresent().isEqualTo(before);
    PAIR.target.execute("UPDATE clean.paused SET id = 30 WHERE id = 3");
    assertThat(server.writeMark(table)).isPresent().isNotEqualTo(before);
  }

  @Test
  void oneSessionHoldsAPipelinesLeaseUntilItEnds() {
    Bridges observer = PAIR.servers.store().bridges();
    try (Store first = Store.open(PAIR.account)) {
      assertThat(first.bridges().lock("leased", 0)).isTrue();
      assertThat(
              List.of(
                  observer.running("leased"),
                  observer.running("other"),
                  observer.lock("leased", 0)))
          .containsExactly(true, false, false);
      first.session().endingWhenSilent(1);
      assertThat(observer.lock("leased", 600)).isTrue();
      assertThatThrownBy(() -> first.bridges().running("leased"))
          .isInstanceOfSatisfying(
              DatabaseException.class, e -> assertThat(e.connectionLost()).isTrue());
    }
    observer.unlock("leased");
    assertThat(observer.running("leased")).isFalse();
  }

  @Test
  void closingFreesAThreadThatWaitsForTheServer() {
    Session session = Session.open(PAIR.account);
    CompletableFuture<Void> waiter =
        CompletableFuture.runAsync(() -> session.executeWithoutTimeout("SELECT pg_sleep(3600)"));
    Awaitility.await()
        .atMost(Duration.ofMinutes(3))
        .until(
            () ->
                !PAIR.rows("SELECT 1 FROM pg_stat_activity WHERE query = 'SELECT pg_sleep(3600)'")
                    .isEmpty());
    session.close();
    assertThatThrownBy(waiter::join).hasCauseInstanceOf(DatabaseException.class);
  }

  @Test
  void aFailedSignInShowsNoSecret() {
    Account wrong = Account.of(PAIR.target.url(), "writer", "hunter2");
    assertThat(
            SignInErrors.explain(
                    "target",
                    wrong,
                    catchThrowableOfType(DatabaseException.class, () -> Session.open(wrong)))
                .toString())
        .contains("denied access")
        .doesNotContain("hunter2");
    assertThatThrownBy(
            () ->
                Session.open(
                    Account.of(PAIR.target.url() + "?sslpassword=hunter2%", "writer", "pw")))
        .hasMessageContaining("options of the target's url")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void theBookkeepingOfViewsWorks() {
    Store store = PAIR.servers.store();
    Views views = store.views().orElseThrow();
    views.begin("clean.view", "test", "first", "entry");
    views.advance("clean.view", 1, "[1]", 5);
    views.begin("clean.view", "test", "second", "entry");
    store.readers().add(new Readers.Row("clean.input", "second", 0, "\"v\"", ""));
    PAIR.target.execute("SET ROLE writer; CREATE TABLE sluice.view_second_queue (id int)");
    Views.Row row = requireNonNull(views.lock("clean.view"));
    assertThat(row)
        .isEqualTo(
            new Views.Row(
                "clean.view", "second", "entry", null, 0, null, 0, false, null, false, 1));
    assertThat(views.tables(row)).containsExactly("view_second_queue");

    views.dismantle(row, store);
    assertThat(views.tables(row)).isEmpty();
    assertThat(store.readers().of("clean.input")).isEmpty();
  }
}
