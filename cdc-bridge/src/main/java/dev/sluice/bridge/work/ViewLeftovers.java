package dev.sluice.bridge.work;

import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Sets;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.store.Store;
import dev.sluice.database.store.StoreSchema;
import dev.sluice.database.store.Views;
import dev.sluice.planning.source.PrivateTables;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;

/** Removes what a pipeline's former views have left in the sluice database. */
public final class ViewLeftovers {
  private static final Duration TIDY_EVERY = Duration.ofSeconds(30);

  private Set<TableName> unused = Set.of();
  private Instant tidyAt = Instant.MIN;

  ViewLeftovers() {}

  /**
   * Stops the views that the file no longer has, since their targets may now be tables'. Their rows
   * stay.
   */
  public static void retire(Pipeline pipeline, Store store) {
    Views views = store.views().orElseThrow();
    for (Views.Row view : views.all(pipeline.name())) {
      if (pipeline.views().stream().noneMatch(entry -> entry.name().equals(view.target()))) {
        views.dismantle(view, store);
        store.rejects().clear(view.target());
        views.remove(view);
      }
    }
  }

  /** Now and then, drops the private tables that no entry has filled since the last time. */
  void tidy(Pipeline pipeline, Store store) {
    if (Instant.now().isBefore(tidyAt)) {
      return;
    }
    Set<TableName> now =
        store.targetStates().privateTables(pipeline.name()).stream()
            .map(name -> new TableName(StoreSchema.DATABASE, name))
            .collect(toCollection(HashSet::new));
    pipeline.tables().forEach(entry -> now.remove(entry.to()));
    pipeline
        .undeployed()
        .forEach(entry -> now.remove(PrivateTables.unfiltered(entry.to(), pipeline.name())));
    Sets.intersection(now, unused)
        .forEach(
            table ->
                store
                    .session()
                    .executeWithoutTimeout("DROP TABLE IF EXISTS " + store.session().name(table)));
    unused = now;
    tidyAt = Instant.now().plus(TIDY_EVERY);
  }
}
