package dev.sluice.bridge;

import static java.util.stream.Collectors.toSet;

import dev.sluice.binlog.BinlogFeed;
import dev.sluice.binlog.FeedException;
import dev.sluice.core.pipeline.CanalAccess;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.source.BinlogRetention;
import dev.sluice.database.source.BinlogStatus;
import dev.sluice.database.store.Servers;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * What Canal has against a pipeline, found by opening its feed and closing it again.
 *
 * @param problems those that keep it from starting
 * @param notes limits of the binlog, and of this form of Canal, that the user should know
 */
public record FeedCheck(List<Problem> problems, List<String> notes) {

  private static final String STOCK_CANAL =
      "Unless that Canal was started by bin/startup.sh, only the audit or verify --repair can mend what it drops or misreads:"
          + " REPLACE and LOAD DATA logged as statements, compressed transactions and DDL, rows undone beside a MyISAM write,"
          + " a table swapped in a RENAME of several, values shifted after DDL, and a cursor lost while the bridge is connected.";
  private static final String CANAL_TOPIC =
      "Only the audit, verify --repair or the next start mends a change that no message names, if Canal reports others of that table around it.";

  public static FeedCheck of(Pipeline pipeline, Servers servers) {
    CanalAccess canal = pipeline.canal();
    int line = canal == null ? pipeline.source().line() : canal.line();
    List<Problem> problems = new ArrayList<>();
    boolean exact = canal == null;
    if (!(canal instanceof CanalAccess.Server)
        || !servers.store().bridges().running(pipeline.name())) {
      // A Canal server has one client at a time, so a running bridge is left in peace.
      Set<TableName> tables = pipeline.tables().stream().map(TableEntry::from).collect(toSet());
      try (BinlogFeed feed =
          PipelineFeed.open(
              pipeline,
              new ResumePoint(BinlogStatus.read(servers.source()).end(), ""),
              tables,
              fault -> {})) {
        exact = feed.reportsEverything();
      } catch (FeedException e) {
        problems.add(new Problem(line, String.valueOf(e.getMessage()), ""));
      } catch (Refusal | DatabaseException e) {
        // There is no binlog end to start from, which the inspection of the servers reports.
      }
    }
    List<String> notes = new ArrayList<>();
    BinlogRetention.warning(servers.source()).ifPresent(notes::add);
    if (canal instanceof CanalAccess.Topics) {
      notes.add(CANAL_TOPIC);
    } else if (!exact) {
      notes.add(STOCK_CANAL);
    }
    return new FeedCheck(problems, notes);
  }
}
