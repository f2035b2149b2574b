package dev.sluice.database.mysql;

import dev.sluice.core.problem.Problem;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Catalog;
import dev.sluice.database.Grants;
import dev.sluice.database.SchemaScope;
import dev.sluice.database.ServerCatalog;
import dev.sluice.database.Session;
import dev.sluice.database.Sql;
import dev.sluice.database.source.Gtids;
import dev.sluice.database.source.Replication;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a MySQL or MariaDB server tells. */
record MySqlCatalog(Session session) implements ServerCatalog {
  @Override
  public String identity() {
    return session
        .first("SELECT CONCAT_WS('/', @@hostname, @@port, @@server_id, @@datadir)")
        .orElseThrow();
  }

  @Override
  public Optional<String> appliedGtids() {
    return new Gtids(session).applied();
  }

  @Override
  public boolean takesWrites() {
    return Set.of("0", "OFF").contains(variable("read_only"));
  }

  @Override
  public List<Problem> objections(int line) {
    List<Problem> problems = new ArrayList<>();
    if (new Replication(session).isGalera()) {
      problems.add(
          new Problem(
              line,
              "The target is a Galera node. Sluice elects its one writer by GET_LOCK, which a cluster does not share.",
              "Write to a server outside the cluster. Galera works as a source."));
    }
    if (variable("log_bin").equals("1") && variable("binlog_format").equals("STATEMENT")) {
      problems.add(
          new Problem(
              line,
              "The target logs statements, which rules out the READ COMMITTED transactions that Sluice writes in.",
              "Set its binlog_format to ROW or MIXED."));
    }
    return problems;
  }

  @Override
  public boolean foldsNames() {
    return !variable("lower_case_table_names").equals("0");
  }

  @Override
  public List<TableName> tables() {
    return session.list(
        Sql.of(
            "SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.TABLES WHERE TABLE_TYPE NOT IN ('VIEW', 'SEQUENCE', 'TEMPORARY')"
                + " AND TABLE_SCHEMA NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')"),
        row -> new TableName(row.getString(1), row.getString(2)));
  }

  @Override
  public List<TableSchema> describe(String database, List<String> tables) {
    return new MySqlSchemas(session).describe(database, tables);
  }

  @Override
  public boolean hasDatabase(String name) {
    return session
        .first("SELECT 1 FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = ?", name)
        .isPresent();
  }

  @Override
  public String comment(TableName table) {
    return new SchemaScope(session, table.database(), List.of(table.table()))
        .attribute("TABLE_COMMENT");
  }

  @Override
  public Optional<String> writeMark(TableName table) {
    return Optional.of(new Catalog(session).updateTimes(Set.of(table)).getOrDefault(table, ""));
  }

  @Override
  public Optional<Problem> objection(TableSchema table) {
    return table.transactional()
        ? Optional.empty()
        : Optional.of(
            new Problem(
                0,
                table.name() + " cannot roll back, so a crash could leave it half written.",
                "Run: ALTER TABLE " + table.name().sql() + " ENGINE = InnoDB"));
  }

  /** It makes a histogram only when someone asks for one. */
  @Override
  public void resample(TableName table) {}

  @Override
  public boolean mayRead(TableName table) {
    return Grants.allow(session, "SELECT * FROM " + table.sql());
  }

  @Override
  public boolean mayWrite(TableName table, String column, boolean creating) {
    return Grants.allowWriting(session, table, column, creating);
  }

  @Override
  public String grantRemedy(String database) {
    return Grants.remedy(
        session, "ALL", (database.equals("sluice") ? database : TableName.quote(database)) + ".*");
  }

  private String variable(String name) {
    return session.first("SELECT @@global." + name).orElseThrow();
  }
}
