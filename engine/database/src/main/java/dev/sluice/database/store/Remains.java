package dev.sluice.database.store;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.TableName;
import dev.sluice.database.Session;
import java.util.List;

/** All that the sluice database holds of one pipeline. */
public record Remains(Store store, String pipeline) {
  private static final List<String> BY_TARGET =
      List.of("rejects", "counts", "offsets", "admissions", "verdicts", "deferred", "holds");
  private static final List<String> BY_PIPELINE =
      List.of(
          "sinks",
          "deliveries",
          "checkpoints",
          "bridges",
          "requests",
          "patterns",
          "applies",
          "views",
          "targets");

  /** The last plans of its entries, present and former. */
  public List<Plan> plans() {
    return !store.hasSchema()
        ? List.of()
        : store.targetStates().all().stream()
            .filter(row -> row.pipeline().equals(pipeline))
            .flatMap(row -> store.targetStates().plan(row.target()).stream())
            .toList();
  }

  /** The targets of its views. */
  public List<TableName> views() {
    return store.views().stream()
        .flatMap(views -> views.all(pipeline).stream())
        .flatMap(view -> TableName.parse(view.target()).stream())
        .toList();
  }

  /** The list of its targets goes last, so a run that is cut short can be repeated. */
  public void remove() {
    Session session = store.session();
    if (!store.hasSchema()) {
      return;
    }
    StoreSchema.create(session);
    Views views = store.views().orElseThrow();
    views.all(pipeline).forEach(view -> views.dismantle(view, store));
    plans().stream()
        .map(plan -> plan.target().name())
        .filter(table -> table.database().equals(StoreSchema.DATABASE))
        .distinct()
        .forEach(
            mirror ->
                session.executeWithoutTimeout("DROP TABLE IF EXISTS " + session.name(mirror)));
    String ours = " WHERE pipeline = " + session.dialect().literal(pipeline);
    session.executeWithoutTimeout(
        "DELETE FROM sluice.outbox WHERE mirror IN (SELECT mirror FROM sluice.sinks" + ours + ")");
    BY_TARGET.forEach(
        table ->
            session.executeWithoutTimeout(
                "DELETE FROM sluice."
                    + table
                    + " WHERE target IN (SELECT target FROM sluice.targets"
                    + ours
                    + ")"));
    BY_PIPELINE.forEach(table -> session.execute("DELETE FROM sluice." + table + ours));
  }
}
