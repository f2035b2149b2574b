package dev.sluice.web.rows;

import dev.sluice.core.pipeline.MaskKey;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Family;
import dev.sluice.core.value.Key;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.TableReader;
import dev.sluice.database.store.Servers;
import dev.sluice.database.write.PostedRows.Cell;
import dev.sluice.planning.cleaning.Cleaner;
import dev.sluice.proof.compare.Comparison;
import dev.sluice.proof.compare.Difference;
import dev.sluice.proof.compare.Refusals;
import dev.sluice.web.api.ApiError;
import dev.sluice.web.api.Databases;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Waits a little for posted rows to pass through the pipeline, so that the next GET finds them.
 *
 * @param entry their table
 * @param rows as they were posted
 * @param autoIncrements the number that the server gave each row, or zero
 */
record Arrival(TableEntry entry, List<List<Cell>> rows, List<BigDecimal> autoIncrements) {
  private static final Logger LOG = LoggerFactory.getLogger(Arrival.class);
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final Duration POLL = Duration.ofMillis(20);

  /**
   * Whether each row was seen kept, dropped or refused. They are committed, so this never fails.
   */
  boolean await(Databases databases) throws InterruptedException {
    try {
      return databases.onBoth(servers -> awaitOn(servers, databases.pipeline().maskKey()));
    } catch (ApiError | DatabaseException | Refusal | Cleaner.WrongKey e) {
      LOG.debug("Posted rows cannot be followed", e);
      return false;
    }
  }

  private boolean awaitOn(Servers servers, @Nullable MaskKey maskKey) throws InterruptedException {
    Plan plan = servers.store().targetStates().plan(entry.name()).orElse(null);
    if (plan == null || plan.keyless()) {
      return false;
    }
    // Look the keys up in the source, which may store a posted key in another spelling. A key that
    // came from a default cannot be found.
    List<Key> pending = new ArrayList<>();
    TableReader.ofSourceKeys(servers.source(), plan)
        .lookUp(postedKeys(plan.keyColumns()), row -> pending.add(new Key(row)));
    if (pending.size() != rows.size()) {
      return false;
    }
    Comparison comparison = new Comparison(new Cleaner(plan, maskKey), plan.target(), servers);
    Instant deadline = Instant.now().plus(PATIENCE);
    List<Key> keys = pending;
    while (!keys.isEmpty() && Instant.now().isBefore(deadline)) {
      Thread.sleep(POLL.toMillis());
      keys =
          Refusals.mark(comparison.differences(comparison.expected(keys)), plan, servers.store())
              .stream()
              .filter(found -> found.kind() != Difference.Kind.REFUSED)
              .map(Difference::key)
              .toList();
    }
    return keys.isEmpty();
  }

  private List<Key> postedKeys(List<Column> columns) {
    List<Key> keys = new ArrayList<>();
    for (int row = 0; row < rows.size(); row++) {
      @Nullable Object[] values = new Object[columns.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = value(row, columns.get(i));
      }
      keys.add(new Key(values));
    }
    return keys;
  }

  private @Nullable Object value(int row, Column column) {
    Object posted =
        rows.get(row).stream()
            .filter(cell -> cell.column().name().equals(column.name()))
            .findFirst()
            .map(Cell::value)
            .orElse(null);
    boolean leftToServer = posted == null || Objects.equals(posted, 0L);
    return leftToServer
            && column.type().family() == Family.INTEGER
            && autoIncrements.get(row).signum() > 0
        ? autoIncrements.get(row)
        : posted;
  }
}
