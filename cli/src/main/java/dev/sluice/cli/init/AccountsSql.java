package dev.sluice.cli.init;

import dev.sluice.core.plan.Parent;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.Dialect;
import dev.sluice.database.Session;
import dev.sluice.database.store.StoreSchema;
import dev.sluice.planning.source.Ancestry;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The statements that create an outline's two accounts. A new account is locked, so that it is
 * never open without a password; an existing one only gains the grants.
 *
 * @param mariaDb whether the source is MariaDB
 * @param patterns whether a grant reads {@code _} and {@code %} in a database's name as wildcards
 * @param parents the tables in other databases whose changes cascade into the chosen ones
 */
record AccountsSql(Outline outline, boolean mariaDb, boolean patterns, List<TableName> parents) {
  static AccountsSql on(Session source, Outline outline) {
    List<TableName> chosen = outline.tables().stream().map(table -> table.source().name()).toList();
    List<TableName> parents =
        chosen.stream()
            .flatMap(table -> Ancestry.of(source, table).parents().stream())
            .map(Parent::table)
            .filter(
                parent ->
                    chosen.stream().noneMatch(table -> table.database().equals(parent.database())))
            .distinct()
            .toList();
    return new AccountsSql(
        outline,
        source.isMariaDb(),
        source
            .query("SHOW VARIABLES WHERE Variable_name = 'partial_revokes' AND Value = 'ON'")
            .isEmpty(),
        parents);
  }

  List<String> reader() {
    Outline.Login login = outline.reader();
    List<String> statements = new ArrayList<>();
    statements.add(create(login));
    statements.add("GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + login.sql() + ";");
    outline.tables().stream()
        .map(table -> table.source().name().database())
        .distinct()
        .forEach(database -> statements.add(grant("SELECT, SHOW VIEW", database, login)));
    parents.forEach(
        parent -> statements.add("GRANT SELECT ON " + parent.sql() + " TO " + login.sql() + ";"));
    if (!mariaDb) {
      // Without GTIDs, only performance_schema shows when a commit is visible. The server
      // recognises its name without escapes.
      statements.add("GRANT SELECT ON performance_schema.* TO " + login.sql() + ";");
    }
    return statements;
  }

  List<String> writer() {
    Outline.Login login = outline.writer();
    Stream<String> databases =
        Stream.concat(
            outline.tables().stream().map(table -> table.target().database()),
            Stream.of(StoreSchema.DATABASE));
    return switch (login.kind()) {
      case MYSQL ->
          Stream.concat(
                  Stream.of(create(login)),
                  databases.distinct().map(database -> grant("ALL", database, login)))
              .toList();
      case POSTGRESQL ->
          role(login, databases.map(name -> name.toLowerCase(Locale.ROOT)).distinct());
    };
  }

  private static List<String> role(Outline.Login login, Stream<String> schemas) {
    return Stream.concat(
            Stream.of(
                "-- in the database that the target's url names",
                "CREATE ROLE " + login.sql() + " NOLOGIN;"),
            schemas
                .map(Dialect.of(login.kind())::quote)
                .map(
                    schema ->
                        "CREATE SCHEMA IF NOT EXISTS %1$s; GRANT ALL ON SCHEMA %1$s TO %2$s;"
                            .formatted(schema, login.sql())))
        .toList();
  }

  /** A statement that is invalid SQL until the user has filled in a password. */
  static String unlock(Outline.Login login) {
    return switch (login.kind()) {
      case MYSQL -> "ALTER USER " + login.sql() + " IDENTIFIED BY <'password'> ACCOUNT UNLOCK;";
      case POSTGRESQL -> "ALTER ROLE " + login.sql() + " LOGIN PASSWORD <'password'>;";
    };
  }

  private static String create(Outline.Login login) {
    return "CREATE USER IF NOT EXISTS " + login.sql() + " ACCOUNT LOCK;";
  }

  private String grant(String privileges, String database, Outline.Login login) {
    String exact = patterns ? database.replaceAll("[\\\\_%]", "\\\\$0") : database;
    return "GRANT " + privileges + " ON " + TableName.quote(exact) + ".* TO " + login.sql() + ";";
  }
}
