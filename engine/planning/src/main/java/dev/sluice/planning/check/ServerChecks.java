package dev.sluice.planning.check;

import static java.util.stream.Collectors.toSet;

import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TablePattern;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Grants;
import dev.sluice.database.ServerCatalog;
import dev.sluice.database.Session;
import dev.sluice.database.source.BinlogStatus;
import dev.sluice.database.source.Replication;
import dev.sluice.database.source.ServerIdentity;
import dev.sluice.database.source.Visibility;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.StoreSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The servers' settings and the accounts' grants, apart from those on single tables. */
public final class ServerChecks {
  private final Pipeline pipeline;
  private final Session source;
  private final List<Problem> problems = new ArrayList<>();

  private ServerChecks(Pipeline pipeline, Session source) {
    this.pipeline = pipeline;
    this.source = source;
  }

  static List<Problem> run(Pipeline pipeline, Servers servers) {
    ServerChecks checks = new ServerChecks(pipeline, servers.source());
    checks.binlog(true);
    checks.replica();
    checks.target(servers.store());
    checks.loops(servers.store().session());
    return checks.problems;
  }

  /**
   * The source's settings alone. Some can change while a pipeline runs.
   *
   * @param ownAccount whether the session is the pipeline's, whose grants are then checked too
   */
  public static List<Problem> ofSource(Pipeline pipeline, Session source, boolean ownAccount) {
    ServerChecks checks = new ServerChecks(pipeline, source);
    checks.binlog(ownAccount);
    checks.replica();
    return checks.problems;
  }

  private void binlog(boolean ownAccount) {
    String format = variable(source, "binlog_format");
    if (!format.equals("ROW")) {
      sourceProblem(
          "The source's binlog_format is " + format + ", not ROW.",
          "Set binlog_format = ROW in its configuration, and run: SET GLOBAL binlog_format = 'ROW'");
    }
    if (!new Visibility(source).available()
        && (ownAccount || variable(source, "performance_schema").equals("0"))) {
      sourceProblem(
          "The source cannot tell Sluice when a commit is visible.",
          "Turn on gtid_mode. Unless it is a replica of MySQL 5.7, performance_schema will do too, with SELECT on it.");
    }
    try {
      BinlogStatus status = BinlogStatus.read(source);
      for (TableEntry entry : pipeline.sourceTables()) {
        if (!status.logs(entry.from().database())) {
          problems.add(
              entry.problem(
                  "from",
                  "The source leaves the database "
                      + entry.from().database()
                      + " out of its binlog.",
                  "Change binlog_do_db or binlog_ignore_db in its configuration, and restart it."));
        }
      }
    } catch (Refusal e) {
      e.problems().forEach(problem -> sourceProblem(problem.cause(), problem.remedy()));
    } catch (DatabaseException e) {
      if (!Grants.denied(e)) {
        throw e;
      }
      if (variable(source, "log_bin").equals("0")) {
        sourceProblem(
            "The source's binlog is off.",
            "Set log_bin in the server's configuration and restart it.");
      }
      if (ownAccount) {
        sourceProblem(
            "The source account may not ask where the binlog ends.",
            Grants.remedy(source, "REPLICATION SLAVE, REPLICATION CLIENT", "*.*"));
      }
    }
  }

  /** A replica that does not log what it applies looks like a table that nobody writes. */
  private void replica() {
    Replication replication = new Replication(source);
    if (replication.logsWhatItApplies()) {
      return;
    }
    if (replication.isGalera()) {
      sourceProblem(
          "The source is a Galera node that does not write the other nodes' changes to its binlog.",
          "Turn on log_slave_updates (log_replica_updates) and restart it.");
    } else if (replication.isReplica()) {
      sourceProblem(
          "The source is a replica that does not write replicated changes to its binlog.",
          "Turn on log_slave_updates (log_replica_updates) and restart it, or read the primary.");
    }
  }

  private void target(Store store) {
    ServerCatalog target = store.session().server();
    int line = pipeline.target().line();
    problems.addAll(target.objections(line));
    if (!target.mayWrite(
        new TableName(StoreSchema.DATABASE, "checkpoints"), "lane", !store.hasSchema())) {
      problems.add(
          new Problem(
              line,
              "The target account may not write the database sluice, which holds Sluice's own tables.",
              target.grantRemedy(StoreSchema.DATABASE)));
    }
  }

  private void loops(Session target) {
    boolean oneServer = ServerIdentity.of(source).equals(ServerIdentity.of(target));
    Map<String, TableEntry> writers = new HashMap<>();
    Set<TableName> read = pipeline.tables().stream().map(TableEntry::from).collect(toSet());
    List<TableEntry> patterns =
        pipeline.written().stream().filter(entry -> TablePattern.isPattern(entry.from())).toList();
    for (TableEntry entry : pipeline.running()) {
      if (oneServer
          && entry.sink() == null
          && (read.contains(entry.to())
              || patterns.stream().anyMatch(other -> reads(other, entry.to())))) {
        problems.add(
            entry.problem(
                "to",
                entry.to()
                    + " is both a source (from) and a target (to), and a source is only ever read.",
                "Choose another table under to."));
      }
      if ((entry.sink() == null
              && !entry.isPrivate()
              && entry.to().database().equals(StoreSchema.DATABASE))
          || (oneServer
              && !entry.isView()
              && entry.from().database().equals(StoreSchema.DATABASE))) {
        problems.add(
            new Problem(
                entry.line(),
                "The database sluice holds Sluice's own tables.",
                "Use another database."));
      }
      TableEntry first = writers.computeIfAbsent(entry.to().toString(), any -> entry);
      if (writers.put("entry " + entry.name(), entry) != null
          || first.lineOf("to") != entry.lineOf("to")) {
        problems.add(
            entry.problem(
                "to",
                entry.destination() + " is the target of two entries.",
                "Give each entry its own target."));
      }
    }
  }

  private static boolean reads(TableEntry entry, TableName table) {
    return !new TablePattern(entry.from()).among(List.of(table)).isEmpty()
        && !(entry.origin() instanceof Origin.Each each && each.excepts(table));
  }

  private static String variable(Session session, String name) {
    return session.first("SELECT @@global." + name).orElseThrow();
  }

  private void sourceProblem(String cause, String remedy) {
    problems.add(new Problem(pipeline.source().line(), cause, remedy));
  }
}
