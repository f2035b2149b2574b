package dev.sluice.file;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sluice.core.pipeline.AuditSchedule;
import dev.sluice.core.pipeline.CanalAccess;
import dev.sluice.core.pipeline.HttpAccess;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.Retention;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.RuleSet.Rule;
import dev.sluice.core.pipeline.Setting;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TablePattern;
import dev.sluice.file.PipelineFile.Reading;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineFileTest {
  private static final Map<String, String> ENVIRONMENT = Map.of("PW", "hunter2", "STATE", "/srv");
  private static final String SOURCE =
      "{url: \"jdbc:mysql://db:3306\", user: r, password: \"${PW}\"}";
  private static final String MINIMAL =
      """
      name: users
      source: %s
      target: {url: "jdbc:mysql://db:3306", user: w}
      tables:
        - from: raw.t
          to: clean.t
      """
          .formatted(SOURCE);
  private static final String FULL =
      """
      name: users
      data-dir: ${STATE}/users
      source: &db
        url: jdbc:mariadb://db:3307?sslMode=REQUIRED
        user: reader
        password: ${PW}
      target: {<<: *db, user: writer}
      kafka:
        bootstrap-servers: [a:9092, b:9092]
        properties: {security.protocol: SSL}
      canal: {address: "canal:11111"}
      lanes: 08
      workers: 3
      audit: {rows-per-second: 10, every: 2d}
      tables:
        - from: raw.订单
          to: "`a.b`.t"
          keep:
            old_enough: age >= 10  # it's a comment
          set:
            note: NULL
            name: >
              CONCAT(name, ' #: 😀')
          omit: secret
          key: [a, b]
          adopt: yes
          api: order
          insert-as: {user: poster, password: "${PW}"}
      http: {address: "[::]:9000", hosts: [Bridge], token: "${PW}-0123456789"}
      """;

  @TempDir Path folder;

  @Test
  void readsEveryKey() throws IOException {
    Pipeline pipeline = read(FULL).orRefuse();

    assertThat(pipeline.dataDir()).isEqualTo(Path.of("/srv/users"));
    assertThat(pipeline.source().url().written())
        .isEqualTo("jdbc:mysql://db:3307?sslMode=REQUIRED");
    assertThat(pipeline.target()).hasToString("writer@db:3307");
    assertThat(pipeline.target().password().written()).isEqualTo("${PW}");
    assertThat(pipeline.kafka().bootstrapServers().value()).isEqualTo("a:9092,b:9092");
    assertThat(pipeline.kafka().properties().get("security.protocol").value()).isEqualTo("SSL");
    assertThat(((CanalAccess.Server) pipeline.canal()).destination()).isEqualTo("example");
    assertThat(List.of(pipeline.lanes(), pipeline.workers())).containsExactly(8, 3);
    assertThat(pipeline.audit())
        .isEqualTo(new AuditSchedule(10, Duration.ofMinutes(10), Duration.ofDays(2)));
    TableEntry entry = pipeline.tables().get(0);
    assertThat(entry.from()).isEqualTo(new TableName("raw", "订单"));
    assertThat(entry.to()).isEqualTo(new TableName("a.b", "t"));
    assertThat(entry.rules())
        .isEqualTo(
            new RuleSet(
                List.of(new Rule("old_enough", "age >= 10")),
                List.of(new Rule("note", "NULL"), new Rule("name", "CONCAT(name, ' #: 😀')")),
                List.of("secret")));
    assertThat(entry.key()).containsExactly("a", "b");
    assertThat(entry.adopt()).isTrue();
    assertThat(Stream.of("from", "keep.old_enough", "set.name", "omit.secret").map(entry::lineOf))
        .containsExactly(16, 19, 22, 24);
  }

  @Test
  void readsWhatIsServedOverHttp() throws IOException {
    Pipeline pipeline = read(FULL).orRefuse();

    assertThat(pipeline.http())
        .isEqualTo(
            new HttpAccess(
                "::",
                9000,
                true,
                List.of("bridge"),
                true,
                new Setting("${PW}-0123456789"),
                false,
                29));
    assertThat(pipeline.tables().get(0).api().name()).isEqualTo("order");
    assertThat(pipeline.tables().get(0).api().inserter()).hasToString("poster@db:3307");
    assertThat(read(MINIMAL).orRefuse().http()).isEqualTo(HttpAccess.DEFAULT);
    assertThat(read(MINIMAL + "http: Off").orRefuse().http()).isNull();
    assertThat(read(MINIMAL + "http: 9000").orRefuse().http())
        .isEqualTo(new HttpAccess("127.0.0.1", 9000, true, List.of(), true, null, false, 7));
    assertThat(read(MINIMAL + "http: {token: off}").orRefuse().http().needsToken()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          http: 70000                                 | is not an address
          http: {address: "0.0.0.0:80", token: off}   | anyone who reaches 0.0.0.0
          http: {token: hunter2}                      | 16 to 256
          http: {hosts: ["https://a.example"]}        | without a scheme
          '    api: Status'                           | is Sluice's own
          '    api: a/b'                              | part of a URL
          '    insert-as: {user: poster}'             | has no api
          '  - {from: a.b, to: c.d, api: x, insert-as: {user: r}}' | should only read
          """)
  void refusesAnUnsafeOrUnusableHttpSetting(String line, String problem) throws IOException {
    assertThat(read(MINIMAL + line).problems().toString())
        .contains(problem)
        .doesNotContain("hunter2");
  }

  @Test
  void readsSeveralHostsTheRetentionAndTheHarmlessTables() throws IOException {
    Pipeline pipeline =
        read(MINIMAL.replace("db:3306\", user: r", "a,b:3307\", user: r")
                + "retention: {Time: 2H, size: 1 GiB}\nharmless-tables: [tools.job_*]")
            .orRefuse();

    assertThat(pipeline.source()).hasToString("r@a:3306,b:3307");
    assertThat(pipeline.retention()).isEqualTo(new Retention(Duration.ofHours(2), 1L << 30));
    assertThat(pipeline.harmless())
        .containsExactly(new TablePattern(new TableName("tools", "job_*")));
    assertThat(read(MINIMAL + "retention: {size: 256}\nharmless-tables: job").problems())
        .extracting(Problem::line)
        .containsExactly(7, 8);
  }

  @Test
  void fillsInDefaults() throws IOException {
    Pipeline pipeline = read(MINIMAL + "    keep: age >= 10\n").orRefuse();

    assertThat(pipeline.dataDir()).isEqualTo(Path.of("data/users").toAbsolutePath());
    assertThat(List.of(pipeline.lanes(), pipeline.workers())).containsExactly(2, 1);
    assertThat(pipeline.audit()).isEqualTo(AuditSchedule.DEFAULT);
    assertThat(pipeline.tables().get(0).rules().keep())
        .containsExactly(new Rule("keep", "age >= 10"));
    assertThat(read(MINIMAL + "audit: off").orRefuse().audit()).isNull();
  }

  @Test
  void readsAFileSavedOnWindowsOrWithCapitals() throws IOException {
    Pipeline expected = read(FULL).orRefuse();

    assertThat(read("\uFEFF" + FULL.replace("\n", "\r\n")).orRefuse()).isEqualTo(expected);
    assertThat(read(FULL.replace("tables:", "Tables:").replace("url:", "URL:")).orRefuse())
        .isEqualTo(expected);
  }

  @Test
  void readsAnEmojiAtAnyOffset() throws IOException {
    for (String padding : List.of("#", "# ")) {
      assertThat(read(padding + "😀".repeat(2000) + "\n" + MINIMAL).problems()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"0123", "yes", "a#b$c", "null", "~", "1e3", "0x1F", "12:30", "1_000", "密码"})
  void keepsAPasswordAsWritten(String password) throws IOException {
    String source = "\n  url: jdbc:mysql://db\n  user: r\n  password: " + password;

    assertThat(read(MINIMAL.replace(SOURCE, source)).orRefuse().source().password().value())
        .isEqualTo(password);
  }

  @Test
  void reportsEveryProblemAndStillGivesTheServers() throws IOException {
    Reading reading =
        read(
            MINIMAL
                + """
                    kepe: a > 1
                  - {from: raw.u, to: clean.t}
                  - {from: nodot, to: clean.v, adopt: maybe}
                lanes: 0
                Name: again
                audit: {every: 10}
                """);

    assertThat(reading.problems().stream().map(problem -> problem.line() + " " + problem.cause()))
        .containsExactly(
            "7 The key kepe is unknown here.",
            "8 clean.t is already the target of the entry on line 5.",
            "9 from does not name a table with its database.",
            "9 adopt is neither on nor off.",
            "10 lanes is not a whole number from 1 to 64.",
            "11 The key Name is given twice, first on line 1.",
            "12 audit.every is not a duration.");
    assertThat(reading.problems().get(0).remedy()).isEqualTo("Did you mean keep?");
    assertThat(reading.pipeline().tables()).hasSize(1);
  }

  @Test
  void needsVariablesOnlyWhereTheyAreResolved() throws IOException {
    Path file = Files.writeString(folder.resolve("p.yml"), FULL);

    Reading resolved = PipelineFile.read(file, new Variables(Map.of(), true));
    assertThat(resolved.pipeline()).isNull();
    assertThat(resolved.problems()).extracting(Problem::line).containsExactly(2, 6, 6, 29);
    assertThat(PipelineFile.read(file, new Variables(Map.of(), false)).problems()).isEmpty();
  }

  static Stream<Arguments> mistakes() {
    return Stream.of(
        arguments("    keep: note = 'a #b'", 7, "cut short"),
        arguments("    keep: ! deleted", 7, "markup"),
        arguments("    keep: !deleted", 7, "markup"),
        arguments("    keep: `order` > 1", 7, "backtick"),
        arguments("    keep: 'a' = note", 7, "starts with a quote"),
        arguments("    keep: note = 'a: b'", 7, "colon"),
        arguments("    keep: \"note REGEXP '\\d'\"", 7, "backslash"),
        arguments("    keep: \"note REGEXP '\\b'\"", 7, "backslash"),
        arguments("    keep: \"a > 1\nlanes: 2", 7, "not closed"),
        arguments("    keep: [a > 1]", 7, "no dash"),
        arguments("    keep: {a: a > 1\nlanes: 2", 7, "braces"),
        arguments("    set: {both: CONCAT(a, b, c)}", 7, "a comma ends a value"),
        arguments("    set: {day: '2024-01-01'}", 7, "\"'2024-01-01'\""),
        arguments("    set:\n      a: 1\n      A: 2", 9, "twice"),
        arguments("    set:\n      a:", 8, "empty"),
        arguments("    key: [a, A]", 7, "twice"),
        arguments("\tkey: a", 7, "tab"),
        arguments("   key: a", 7, "indentation"),
        arguments("lanes:\u00A02\nworkers: 1", 7, "not a plain one"),
        arguments("lanes：2\nworkers: 1", 7, "full-width"),
        arguments("lanes:2\nworkers: 1", 7, "colon and a space"),
        arguments("kafka: {bootstrap-servers: kafka}", 7, "HOST:PORT"),
        arguments("canal: {address: \"c:99999\"}", 7, "HOST:PORT"),
        arguments("canal: {topic: t}", 7, "no bootstrap-servers"),
        arguments("canal: {topic: t, address: \"c:1\"}", 7, "does not go with canal.topic"),
        arguments("canal: {bootstrap-servers: \"k:1\"}", 7, "needs canal.topic"),
        arguments("canal: {topic: \"a,b\", bootstrap-servers: \"k:1\"}", 7, "topic's name"),
        arguments("canal: {topic: [], bootstrap-servers: \"k:1\"}", 7, "topic's name"),
        arguments("---\nname: other", 7, "second"),
        arguments("lanes: \u0001", 7, "control"),
        arguments("a: &a {<<: *a}", 7, "inside"),
        arguments("a: " + "[".repeat(100_000), 7, "nested"),
        arguments("a: &a [x]\nb: [" + "*a,".repeat(201) + "]", 8, "aliases"),
        arguments("#".repeat(1 << 20), 0, "1 MiB"));
  }

  @ParameterizedTest(name = "{index}: {2}")
  @MethodSource("mistakes")
  @Timeout(10)
  void namesAMistakeAndItsLine(String addition, int line, String words) throws IOException {
    assertThat(read(MINIMAL + addition + "\n").problems())
        .singleElement()
        .satisfies(problem -> assertThat(problem.toString()).contains(words))
        .returns(line, Problem::line);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{topic: [a, b]} | own:1 | secret",
        "{topic: [a, b, a], properties: {extra: x}} | own:1 | extra secret",
        "{topic: [a, b], bootstrap-servers: \"other:1\", properties: {extra: x}} | other:1 | extra"
      })
  void aCanalTopicGetsThePipelinesKafkaPropertiesOnlyOnItsBrokers(
      String canal, String brokers, String properties) throws IOException {
    String kafka = "kafka: {bootstrap-servers: \"own:1\", properties: {secret: s}}\n";
    CanalAccess.Topics topics =
        (CanalAccess.Topics) read(MINIMAL + kafka + "canal: " + canal).pipeline().canal();

    assertThat(topics.names()).containsExactly("a", "b");
    assertThat(topics.kafka().bootstrapServers().written()).isEqualTo(brokers);
    assertThat(topics.kafka().properties()).containsOnlyKeys(properties.split(" "));
  }

  @Test
  void explainsAVariableBetweenBraces() throws IOException {
    assertThat(read(MINIMAL.replace("\"${PW}\"", "${PW}")).problems())
        .singleElement()
        .asString()
        .contains("\"${VARIABLE}\"");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{url: \"jdbc:mysql://db?password=hunter2\", user: r}",
        "{url: \"jdbc:mysql://r:hunter2@db\", user: r}",
        "{url: \"jdbc:mysql://db\", user: r, password: a,hunter2}",
        "{url: \"jdbc:mysql://db\", user: r, password:hunter2}",
        "{url: \"jdbc:mysql://db\", user: r, password: *hunter2}",
        "{url: \"jdbc:mysql://db\", user: r, password: @hunter2}",
        "{url: \"jdbc:mysql://db\", user: r, password: {hunter2}}",
        "\n  url: jdbc:mysql://db\n  user: r\n  password: #hunter2",
        "\n  url: jdbc:mysql://db\n  user: r\n  password: &hunter2",
        "\n  url: jdbc:mysql://db\n  user: r\n  password: !hunter2",
        "\n  url: jdbc:mysql://db\n  user: r\n  password: \"hunter2",
        "\n  url: jdbc:mysql://db\n  user: r\n  password hunter2",
        "r:hunter2@db"
      })
  void refusesAMisplacedPasswordWithoutShowingIt(String source) throws IOException {
    assertThat(read(MINIMAL.replace(SOURCE, source)).problems())
        .isNotEmpty()
        .allSatisfy(problem -> assertThat(problem.toString()).doesNotContain("hunter2"));
  }

  @Test
  void refusesWhatIsNoPipelineFile() throws IOException {
    Path wide = Files.writeString(folder.resolve("wide.yml"), MINIMAL, UTF_16);

    assertThat(PipelineFile.read(wide).problems().toString()).contains("Save it as UTF-8");
    assertThat(PipelineFile.read(folder).problems().toString()).contains("cannot be read");
    assertThat(PipelineFile.read(folder.resolve("x")).problems().toString()).contains("no file");
    assertThat(read("# nothing\n").problems().toString()).contains("empty");
  }

  @Test
  void answersAnyDamageWithAPipelineOrAProblem() throws IOException {
    Random random = new Random(1);
    String noise = "\n\t :,-#&*!|>'\"{}[]?%@`\\$<";
    for (int round = 0; round < 3000; round++) {
      StringBuilder text = new StringBuilder(FULL.replace("😀", ""));
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        int at = random.nextInt(text.length());
        char typed = noise.charAt(random.nextInt(noise.length()));
        text.replace(at, at + random.nextInt(6), String.valueOf(typed));
      }
      Reading reading = read(text.toString());
      assertThat(reading.pipeline() != null || !reading.problems().isEmpty())
          .as("%s", text)
          .isTrue();
    }
  }

  private Reading read(String text) throws IOException {
    Path file = Files.writeString(folder.resolve("pipeline.yml"), text);
    return PipelineFile.read(file, new Variables(ENVIRONMENT, true));
  }
}
