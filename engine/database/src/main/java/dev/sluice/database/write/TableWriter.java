package dev.sluice.database.write;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.OwnColumns;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.Values;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Fault;
import dev.sluice.database.KeyConditions;
import dev.sluice.database.RowWriter;
import dev.sluice.database.ShardConditions;
import dev.sluice.database.Sql;
import dev.sluice.database.store.Store;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Writes one batch to its table, inside the caller's transaction. */
final class TableWriter {

  private final Store store;
  private final Plan plan;
  private final RowWriter table;
  private final KeyConditions keys;

  /** An upsert would overwrite whichever row it clashes with on a second unique key. */
  private final boolean deletesFirst;

  private final List<Outcome.Rejected> refused = new ArrayList<>();

  private final Predicate<String> sparesSomeRows;
  private final RefusalBudget budget;
  private boolean takesRows;

  /**
   * Until the table has taken a row, a refusal is thrown and is no reject, unless its error is
   * known to spare some rows.
   */
  TableWriter(Store store, Plan plan, Predicate<String> sparesSomeRows, RefusalBudget budget) {
    this.budget = budget;
    this.sparesSomeRows = sparesSomeRows;
    this.store = store;
    this.plan = plan;
    this.table = store.writerOf(plan);
    this.keys = KeyConditions.inTarget(store.session(), plan, plan.storedKey());
    this.deletesFirst = plan.targetHasSecondUniqueKey();
  }

  /** Returns the kept rows that the target refused, which have no copy left in it. */
  List<Outcome.Rejected> write(Collection<Outcome> outcomes, Capture capture) {
    List<Key> all = capture.isWanted() ? outcomes.stream().map(Outcome::key).toList() : List.of();
    // Another lane may write a shared key between this read and this write, so the two must not
    // cancel.
    byKeys(all, some -> capture.queue(plan.sharesKeys() ? 1 : -1, rowsOf(some)));
    write(outcomes);
    byKeys(all, some -> capture.queue(1, rowsOf(some)));
    return refused;
  }

  private String rowsOf(List<Key> some) {
    String within = plan.sharesKeys() ? "" : ShardConditions.within(plan);
    return keys.among(
            Sql.of(" FROM " + store.session().name(plan.target().name()) + " s WHERE " + within),
            some)
        .text();
  }

  /** For a table that no view reads. */
  @CanIgnoreReturnValue
  List<Outcome.Rejected> write(Collection<Outcome> outcomes) {
    List<Key> gone = new ArrayList<>();
    List<Key> marked = new ArrayList<>();
    for (Outcome outcome : outcomes) {
      if (outcome instanceof Outcome.Deleted && plan.marksDeletes()) {
        marked.add(outcome.key());
      } else if (deletesFirst || !(outcome instanceof Outcome.Kept)) {
        gone.add(outcome.key());
      }
    }
    delete(gone);
    byKeys(marked, some -> store.session().attempt(() -> mark(some)));
    long mostBytes = table.mostBytes();
    List<Outcome.Kept> rows = new ArrayList<>();
    long bytes = 0;
    for (Outcome outcome : outcomes) {
      if (outcome instanceof Outcome.Kept kept) {
        long size = Values.size(kept.row());
        if (bytes + size > mostBytes || rows.size() == table.mostRows()) {
          put(rows);
          rows.clear();
          bytes = 0;
        }
        rows.add(kept);
        bytes += size;
      }
    }
    put(rows);
    return refused;
  }

  private void delete(List<Key> gone) {
    byKeys(
        gone,
        some ->
            store
                .session()
                .attempt(
                    () ->
                        table.delete(
                            keys.among(Sql.of(ShardConditions.within(plan)), some).text())));
  }

  private void mark(List<Key> some) {
    store
        .statements()
        .run(
            keys.among(
                Sql.of(
                    "UPDATE %1$s SET %2$s = NOW() WHERE %3$s%2$s IS NULL AND "
                        .formatted(
                            store.session().name(plan.target().name()),
                            OwnColumns.DELETED_AT.name(),
                            ShardConditions.within(plan))),
                some));
  }

  private void byKeys(List<Key> all, Consumer<List<Key>> statement) {
    for (List<Key> some : keys.statements(all)) {
      try {
        statement.accept(some);
      } catch (DatabaseException e) {
        // A key that the target's column cannot even hold has no row there.
        if (!e.state().startsWith("22")) {
          throw e;
        }
        if (some.size() > 1) {
          Lists.partition(some, (some.size() + 1) / 2).forEach(half -> byKeys(half, statement));
        }
      }
    }
  }

  /** A failed statement is undone alone, so halving it finds the rows at fault. */
  private void put(List<Outcome.Kept> rows) {
    if (rows.isEmpty()) {
      return;
    }
    Optional<Outcome.Rejected> oversized =
        rows.size() == 1 ? table.oversized(rows.get(0)) : Optional.empty();
    if (oversized.isPresent()) {
      refuse(oversized.get());
      return;
    }
    try {
      store.session().attempt(() -> table.put(rows));
      takesRows = true;
    } catch (DatabaseException e) {
      if (!Fault.of(e).blamesRow()) {
        throw e;
      }
      if (rows.size() > 1) {
        Lists.partition(rows, (rows.size() + 1) / 2).forEach(this::put);
      } else if (!table.putAnotherWay(rows.get(0), () -> delete(List.of(rows.get(0).key())))) {
        // Every row of a table may have lost its parent, so a trial would prove nothing.
        if (!takesRows && !sparesSomeRows.test(e.id()) && !e.errors().isOrphan(e)) {
          throw e;
        }
        refuse(RefusedRow.of(rows.get(0), e, table));
      }
    }
  }

  private void refuse(Outcome.Rejected reject) {
    budget.spend(reject.key());
    refused.add(reject);
    delete(List.of(reject.key()));
  }
}
