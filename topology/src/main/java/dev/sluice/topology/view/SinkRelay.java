package dev.sluice.topology.view;

import com.google.common.collect.Streams;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.pipeline.MaskKey;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.value.Key;
import dev.sluice.database.ColumnReader;
import dev.sluice.database.Sql;
import dev.sluice.database.TableReader;
import dev.sluice.database.store.Outbox;
import dev.sluice.database.store.Store;
import dev.sluice.database.write.TargetRows;
import dev.sluice.planning.cleaning.Cleaner;
import dev.sluice.views.run.Relay;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a view's changed rows, cleans them by a sink's rules, and puts them in that sink's outbox.
 */
final class SinkRelay implements Relay {
  private static final Duration MEASURE_EVERY = Duration.ofSeconds(1);

  private final Store store;
  private final Plan plan;
  private final Cleaner cleaner;
  private final TargetRows mirror;
  private Instant readyUntil = Instant.MIN;

  SinkRelay(Store store, String pipeline, Plan plan, @Nullable MaskKey maskKey) {
    this.store = store;
    this.plan = plan;
    this.cleaner = new Cleaner(plan, maskKey);
    this.mirror = new TargetRows(store, pipeline, plan);
  }

  @Override
  public boolean isReady() {
    if (Instant.now().isAfter(readyUntil)
        && store.outbox().bytes(plan.target().name().table()) <= Outbox.MOST_BYTES) {
      readyUntil = Instant.now().plus(MEASURE_EVERY);
    }
    return Instant.now().isBefore(readyUntil);
  }

  @Override
  public void send(String rows) {
    ColumnReader queued =
        store
            .session()
            .dialect()
            .reader(
                Streams.mapWithIndex(
                        plan.keyColumns().stream(),
                        (column, i) -> new Column("c" + i, column.type(), false))
                    .toList(),
                plan.facts());
    Set<Key> gone =
        new LinkedHashSet<>(
            store
                .session()
                .list(
                    Sql.of("SELECT " + queued.selectList() + rows),
                    row -> new Key(queued.read(row))));
    List<Outcome> present = new ArrayList<>();
    TableReader.ofSource(store.session(), plan)
        .lookUp(List.copyOf(gone), row -> present.add(cleaner.clean(row)));
    present.forEach(outcome -> gone.remove(outcome.key()));
    // A key that has only changed its letter case must go before it comes.
    mirror.write(Stream.concat(gone.stream().map(Outcome.Deleted::new), present.stream()).toList());
  }
}
