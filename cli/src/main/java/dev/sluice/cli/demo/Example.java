package dev.sluice.cli.demo;

import com.alibaba.fastjson2.JSON;
import dev.sluice.core.pipeline.Setting;
import dev.sluice.sandbox.PrivateDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/**
 * The example's tables and accounts on a server, and the files that reach them. Both files hold
 * passwords, so their folder must be private.
 *
 * @param pipelineFile for the {@code sluice} commands
 * @param clientFile for the {@code mariadb} or {@code mysql} client
 */
record Example(Path pipelineFile, Path clientFile) {
  private static final String UNLOCK =
      """
      SET sql_log_bin = 0;
      ALTER USER sluice_reader IDENTIFIED BY '%s' ACCOUNT UNLOCK;
      ALTER USER sluice_writer IDENTIFIED BY '%s' ACCOUNT UNLOCK;
      ALTER USER sluice_inserter IDENTIFIED BY '%s' ACCOUNT UNLOCK;
      """;
  private static final String PIPELINE =
      """
      name: demo
      data-dir: %s
      source: {url: "%s", user: sluice_reader, password: %s}
      target: {url: "%2$s", user: sluice_writer, password: %s}
      http: {token: off, edit-rules: on}
      tables:
        - from: raw.t_user
          to: clean.t_user
          keep:
            old_enough: age >= 10
          set:
            name: TRIM(name)
          api: user
          insert-as: {user: sluice_inserter, password: %s}
        - from: raw.t_order
          to: clean.t_order
          keep:
            has_email: email LIKE '%%@%%'
            not_a_test: TRIM(email) NOT LIKE 'test@%%'
            paid: total > 0
          set:
            email: LOWER(TRIM(email))
            country: UPPER(country)
          omit: [card_number]
          api: order
        - from: raw.t_order
          to: clean.latest_order
          keep: email LIKE '%%@%%'
          set:
            email: LOWER(TRIM(email))
          omit: [card_number]
          one-per: email
          prefer: id DESC
        - to: clean.order_wide
          select: >-
            SELECT o.id, o.email, o.total, c.name AS country
            FROM clean.t_order o LEFT JOIN raw.t_country c ON c.code = o.country
      """;
  private static final String CLIENT =
      """
      [client]
      host=127.0.0.1
      port=%s
      user=root
      password=%s
      default-character-set=utf8mb4
      """;

  static Example install(PrivateDatabase database, Path folder, Path dataDir) throws IOException {
    Path sql = Path.of(System.getProperty("sluice.home", "."), "sql");
    database.execute(Files.readString(sql.resolve("1-tables.sql")));
    database.execute(Files.readString(sql.resolve("2-accounts.sql")));
    UUID reader = UUID.randomUUID();
    UUID writer = UUID.randomUUID();
    UUID inserter = UUID.randomUUID();
    database.execute(UNLOCK.formatted(reader, writer, inserter));

    String quotedDataDir = JSON.toJSONString(Setting.literal(dataDir.toString()).written());
    return new Example(
        Files.writeString(
            folder.resolve("pipeline.yml"),
            PIPELINE.formatted(quotedDataDir, database.url(), reader, writer, inserter)),
        Files.writeString(
            folder.resolve("client.cnf"),
            CLIENT.formatted(database.port(), database.rootPassword())));
  }
}
