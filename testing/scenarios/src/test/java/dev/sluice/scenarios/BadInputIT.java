package dev.sluice.scenarios;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.sandbox.Ports;
import dev.sluice.scenarios.kit.Scratch;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What cannot run is refused with status 2, a cause and a remedy, and nothing is written. */
class BadInputIT {
  private static Server db;

  @BeforeAll
  static void createTables() {
    db = Server.shared();
    db.createUsers("t_user", 5);
  }

  @AfterEach
  void nothingWasWritten() {
    assertThat(db.rows("SHOW DATABASES LIKE 'sluice'")).isEmpty();
  }

  @Test
  void bothServersAreReportedAtOnce() {
    Sluice sluice =
        new Sluice(db, Sluice.users("t_user"))
            .account("source", "jdbc:mysql://127.0.0.1:" + Ports.reservePair(), "reader");
    sluice.environment().put("DB_PASSWORD", "wrong-Pw");

    assertThat(sluice.expect(2, "run"))
        .contains(
            "Cannot connect to the source",
            "Check the url",
            "The target denied access",
            "Check the user and the password")
        .doesNotContain("wrong-Pw");
    assertThat(sluice.dataDir()).doesNotExist();
  }

  @Test
  void missingGrantsComeWithTheStatementsThatMendThem() {
    db.sql(
        "CREATE USER IF NOT EXISTS nobody@'127.0.0.1' IDENTIFIED BY '%s'; GRANT SELECT ON raw.t_user TO nobody@'127.0.0.1'; CREATE TABLE raw.closed (id INT PRIMARY KEY)"
            .formatted(Server.PASSWORD));
    Sluice sluice =
        new Sluice(db, Sluice.users("t_user") + Sluice.copy("closed"))
            .account("source", db.database().url(), "nobody")
            .account("target", db.database().url(), "reader");

    assertThat(sluice.expect(2, "run"))
        .contains(
            "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO `nobody`@`127.0.0.1`",
            "GRANT SELECT ON `raw`.`closed`",
            "GRANT ALL ON `clean`.*",
            "GRANT ALL ON sluice.*");

    db.sql("GRANT REPLICATION CLIENT ON *.* TO nobody@'127.0.0.1'");
    assertThat(sluice.expect(2, "check")).contains("REPLICATION SLAVE");
  }

  @Test
  void aBinlogThatIsOffOrNotRowIsRefused() {
    try (Server plain = Server.start("--skip-log-bin", "--binlog-format=MIXED")) {
      plain.createUsers("t_user", 1);
      assertThat(new Sluice(plain, Sluice.users("t_user")).expect(2, "run"))
          .contains("binlog is off", "log_bin", "MIXED, not ROW");
    }
  }

  @Test
  void checkReportsEveryProblemWithItsLine() {
    db.sql(
        """
        CREATE TABLE raw.keyless (a INT UNIQUE);
        CREATE TABLE raw.cased (id VARCHAR(5) COLLATE utf8mb4_bin PRIMARY KEY, at TIMESTAMP NULL, extra INT);
        CREATE TABLE clean.cased (id VARCHAR(5) COLLATE utf8mb4_general_ci PRIMARY KEY, at DATETIME, needed INT NOT NULL) ENGINE = MyISAM;
        CREATE TABLE clean.taken LIKE raw.t_user; INSERT INTO clean.taken VALUES (9, 'mine', 50);
        """);
    Sluice sluice =
        new Sluice(
            db,
            """
            - {from: raw.t_usr, to: clean.a}
            - {from: raw.keyless, to: clean.b, deletes: mark}
            - {from: raw.t_user, to: raw.t_user}
            - {from: raw.t_user, to: clean.taken}
            - from: raw.t_user
              to: clean.c
              keep:
                old_enough: agee >= 10
                lucky: RAND() > 0.5
              set: {id: id + 1}
              omit: [nmae]
              adpot: true
            - {from: raw.t_user, to: clean.d, key: [name]}
            - {from: raw.cased, to: clean.cased}
            """);

    assertThat(sluice.expect(2, "check"))
        .contains(":7: The source has no table raw.t_usr", "Did you mean raw.t_user?")
        .contains(":8: raw.keyless has no key, so a deleted row")
        .contains(":9: raw.t_user is both a source (from) and a target (to)")
        .contains(":10: clean.taken already holds rows", "adopt: true")
        .contains(
            ":14: The keep rule old_enough",
            "Did you mean age?",
            ":15: The keep rule lucky",
            "RAND")
        .contains(
            ":16: The set rule id changes the key",
            ":17: raw.t_user has no column nmae",
            "Did you mean name?",
            ":18: ",
            "Did you mean adopt?")
        .contains(":19: Two rows of raw.t_user could share the key")
        .contains(
            "cannot roll back",
            "would not tell rows apart",
            "cannot hold a timestamp",
            "has no column extra",
            "needs a value for its column needed");
    assertThat(db.rows("SELECT * FROM clean.taken")).containsExactly("9|mine|50");
  }

  @Test
  void whatWouldGoWrongInSilenceOrOnlyAtAStartIsRefused() {
    String wide =
        IntStream.range(0, 40)
            .mapToObj(i -> "c" + i + " CHAR(255) CHARACTER SET latin1")
            .collect(joining(", "));
    db.sql(
        """
        CREATE TABLE raw.part (id INT PRIMARY KEY) ENGINE = MyISAM; CREATE TABLE raw.merged (id INT PRIMARY KEY) ENGINE = MERGE UNION = (raw.part);
        CREATE TABLE raw.wide (id INT PRIMARY KEY, %s) ENGINE = MyISAM;
        """
            .formatted(wide));
    Sluice sluice =
        new Sluice(
            db,
            """
            - {from: raw.merged, to: clean.a}
            - {from: raw.part, to: clean.b}
            - {from: raw.wide, to: clean_elsewhere.c}
            - {from: raw.t_user, to: clean.d, set: {name: "SHA2(CONCAT('${SALT}', name), 256)"}}
            - {from: raw.t_user, to: clean.e, keep: "'age' >= 10"}
            - {from: raw.t_user, to: clean.f, set: {%s: age}}
            - {from: raw.t_user, to: "postgres:x.y"}
            - {from: raw.t_user, to: clean.g, keep: "'$${SALT}' = CONCAT('$', '{SALT}')"}
            - {from: raw.t_user, to: clean.G}
            """
                .formatted("n".repeat(65)));

    assertThat(sluice.expect(2, "check"))
        .contains(
            ":7: raw.merged is a MERGE table",
            ":8: raw.part is a part of the MERGE table raw.merged")
        .contains(":9: The target cannot create clean_elsewhere.c: Row size too large")
        .contains(
            ":10: The set rule name",
            "write $${SALT}",
            ":11: The keep rule keep",
            "would drop every row")
        .contains(
            ":12: No column can have the name", ":13: to starts with postgres:", "7 problem(s)")
        .contains("CREATE TABLE `clean`.`g`", "CREATE TABLE `clean`.`G`");
  }

  @Test
  void aCascadeFromATableThatTheReaderMayNotSeeIsRefusedAndInitGrantsIt() {
    db.sql(
        """
        CREATE DATABASE raw_core; CREATE TABLE raw_core.tenant (id INT PRIMARY KEY);
        CREATE TABLE raw_core.customer (id INT PRIMARY KEY, tenant INT, FOREIGN KEY (tenant) REFERENCES raw_core.tenant (id) ON DELETE CASCADE);
        CREATE TABLE raw.purchase (id INT PRIMARY KEY, customer INT, FOREIGN KEY (customer) REFERENCES raw_core.customer (id) ON DELETE CASCADE);
        CREATE USER narrow@'127.0.0.1' IDENTIFIED BY '%s'; GRANT SELECT ON raw.* TO narrow@'127.0.0.1';
        """
            .formatted(Server.PASSWORD));
    Sluice sluice =
        new Sluice(db, Sluice.copy("purchase")).account("source", db.database().url(), "narrow");
    assertThat(sluice.expect(2, "check"))
        .contains("GRANT SELECT ON `raw_core`.`customer` TO `narrow`");

    Scratch.delete(sluice.file());
    sluice.environment().put("SLUICE_INIT_PASSWORD", Server.PASSWORD);
    assertThat(
            sluice.expect(
                0,
                "init",
                "--server",
                db.database().url(),
                "--user",
                "reader",
                "--table",
                "raw.purchase"))
        .contains("GRANT SELECT ON `raw_core`.`customer`", "GRANT SELECT ON `raw_core`.`tenant`");
  }

  @Test
  void aFileAsPeopleSaveItWorksAndAServerWithoutTlsIsRefusedWhereTlsIsRequired() {
    db.sql(
        "CREATE USER odd@'127.0.0.1' IDENTIFIED BY 'a#b$c'; GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO odd@'127.0.0.1'");
    Sluice sluice =
        new Sluice(db, Sluice.users("t_user"))
            .set("source", "\n  URL: " + db.database().url() + "\n  user: odd\n  password: a#b$c");
    Scratch.write(sluice.file(), "\uFEFF" + Scratch.read(sluice.file()).replace("\n", "\r\n"));

    assertThat(sluice.expect(0, "check"))
        .contains("No problems", "A start will run: CREATE TABLE `clean`.`t_user`");
    assertThat(
            sluice
                .account("source", db.database().url() + "?sslMode=REQUIRED", "reader")
                .expect(2, "check"))
        .containsPattern("TLS|SSL");
  }
}
