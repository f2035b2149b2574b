package dev.sluice.planning;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.value.Values;
import dev.sluice.database.Session;
import dev.sluice.sandbox.PrivateDatabase;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server's own GROUP BY says which keys are equal. */
class CollationsTest {
  private static PrivateDatabase database;
  private static Session session;

  @BeforeAll
  static void start(@TempDir Path home) {
    database = PrivateDatabase.start(home);
    session = Session.openAsConfigured(Account.of(database.url(), "root", database.rootPassword()));
  }

  @AfterAll
  static void stop() {
    session.close();
    database.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "utf8mb4_general_ci",
        "utf8mb4_unicode_ci",
        "utf8mb3_general_ci",
        "utf8mb4_bin",
        "ascii_general_ci",
        "latin1_swedish_ci",
        "latin1_spanish_ci"
      })
  void equalKeysHaveOneHashAndMostOthersDiffer(String collation) {
    ColumnType type = ColumnType.text(9, collation);
    StringJoiner rows = new StringJoiner(", ");
    for (int c = 0; c < 0x2200; c++) {
      for (String form : List.of("k%s", "K%s ", "%sk")) {
        rows.add(
            "(CONVERT(_utf8mb4 0x%s USING %s))"
                .formatted(
                    HexFormat.of().formatHex(form.formatted(Character.toString(c)).getBytes(UTF_8)),
                    type.charset()));
      }
    }
    database.execute(
        "DROP DATABASE IF EXISTS d; CREATE DATABASE d; SET sql_mode = ''; CREATE TABLE d.t (a %s); INSERT INTO d.t VALUES ('kss'), ('k'), ('k '), %s"
            .formatted(type, rows));
    ToIntFunction<Object> hash = new Collations(session::query).of(type, collation).orElseThrow();

    session.execute("SET group_concat_max_len = 1000000");
    List<List<String>> groups =
        session.query("SELECT GROUP_CONCAT(DISTINCT HEX(a)) FROM d.t GROUP BY a");
    Set<Integer> all = new HashSet<>();
    for (List<String> group : groups) {
      Set<Integer> hashes =
          Splitter.on(',')
              .splitToStream(group.get(0))
              .map(hex -> hash.applyAsInt(Values.text(HexFormat.of().parseHex(hex), type)))
              .collect(toSet());
      assertThat(hashes).as(group.get(0)).hasSize(1);
      all.addAll(hashes);
    }
    assertThat(all).hasSizeGreaterThan(groups.size() / 2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"utf8mb4_czech_ci", "latin1_german2_ci", "gbk_chinese_ci", "utf16_general_ci"})
  void otherCollationsHaveNone(String collation) {
    assertThat(new Collations(session::query).of(ColumnType.text(9, collation), collation))
        .isEmpty();
  }
}
