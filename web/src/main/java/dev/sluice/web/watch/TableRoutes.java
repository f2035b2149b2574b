package dev.sluice.web.watch;

import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.database.store.Rejects;
import dev.sluice.database.store.Servers;
import dev.sluice.planning.Planner;
import dev.sluice.planning.Proposal;
import dev.sluice.proof.show.Explanation;
import dev.sluice.proof.show.ShownReject;
import dev.sluice.proof.show.TypedKey;
import dev.sluice.proof.show.ViewRows;
import dev.sluice.status.Pausing;
import dev.sluice.web.api.Answers;
import dev.sluice.web.api.ApiError;
import dev.sluice.web.api.Databases;
import dev.sluice.web.api.Query;
import dev.sluice.web.api.Tables;
import io.javalin.http.Context;
import java.util.List;

/** The routes that do for one table what a command of the same name does. */
public record TableRoutes(Databases databases, Tables tables) {

  public void rejects(Context context) throws InterruptedException {
    String target = tables.of(context).name();
    Query query = new Query(context, "limit", "after");
    int limit = query.limit();
    String after = query.first("after").orElse("");
    List<Rejects.Row> found =
        databases.onTarget(
            store -> store.hasSchema() ? store.rejects().page(target, after, false) : List.of());
    if (found.size() > limit || found.size() == Rejects.PAGE) {
      Answers.nextPage(context, limit, found.get(limit - 1).id());
    }
    Answers.json(
        context, found.stream().limit(limit).map(row -> ShownReject.of(target, row)).toList());
  }

  public void explain(Context context) throws InterruptedException {
    TableEntry entry = tables.of(context);
    List<String> key = new Query(context, "key").all("key");
    if (key.isEmpty()) {
      throw ApiError.badRequest("No key is given.", "Add one, as in ?key=3.");
    }
    Answers.json(context, databases.underRunningRules(servers -> explain(entry, key, servers)));
  }

  private Explanation explain(TableEntry entry, List<String> key, Servers servers) {
    if (entry.isView()) {
      return new ViewRows(databases.pipeline(), entry, servers).explain(key);
    }
    Proposal proposal =
        new Planner(databases.pipeline(), servers.source(), servers.store())
            .proposeComparable(entry);
    List<String> own =
        TypedKey.inShard(key, proposal.plan())
            .orElseThrow(
                () ->
                    ApiError.badRequest(
                        "The key names another shard than " + entry.source() + ".",
                        "Ask that shard's entry, or leave the shard out of the key."));
    return Explanation.of(proposal, own, servers);
  }

  public void setPaused(Context context, boolean paused) throws InterruptedException {
    TableEntry entry = tables.of(context);
    Answers.json(
        context,
        databases.onTarget(store -> Pausing.set(databases.pipeline(), entry, paused, store)));
  }
}
