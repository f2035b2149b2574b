package dev.sluice.web.rows;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Catalog;
import dev.sluice.database.Session;
import dev.sluice.database.write.PostedRows;
import dev.sluice.web.api.Answers;
import dev.sluice.web.api.ApiError;
import dev.sluice.web.api.Bodies;
import dev.sluice.web.api.Databases;
import dev.sluice.web.api.Query;
import dev.sluice.web.api.Tables;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.List;

/** Inserts posted rows into a raw table, from where they take the way of any other row. */
public record RawRows(Databases databases, Tables tables) {
  private static final int MOST_KIBIBYTES = 1_024;

  /**
   * The answer to a post.
   *
   * @param inserted how many rows the raw table gained
   * @param cleaned whether all were seen to pass through the pipeline
   */
  public record Posted(int inserted, boolean cleaned) {}

  public void post(Context context) throws IOException, InterruptedException {
    TableEntry entry = tables.of(context);
    Account inserter = entry.api() == null ? null : entry.api().inserter();
    if (inserter == null) {
      context.header("Allow", "GET");
      throw new ApiError(
          HttpStatus.METHOD_NOT_ALLOWED,
          "Posting to " + entry.from() + " is off.",
          "Give its entry in the pipeline file an account of its own, under insert-as.");
    }
    Query query = new Query(context, "wait");
    boolean wait = query.all("wait").isEmpty() || query.flag("wait");
    Arrival arrival = insert(entry, inserter, Bodies.read(context, MOST_KIBIBYTES));
    Answers.json(
        context.status(HttpStatus.CREATED),
        new Posted(arrival.rows().size(), wait && arrival.await(databases)));
  }

  private static Arrival insert(TableEntry entry, Account inserter, byte[] body) {
    try (Session session = PostedRows.connect(inserter)) {
      TableSchema table = schema(entry, session);
      List<List<PostedRows.Cell>> rows = PostedBody.rows(body, table.columns());
      if (rows.size() > 1 && !table.transactional()) {
        throw ApiError.badRequest(
            entry.from() + " has an engine that cannot insert all rows or none.",
            "Post one row at a time, or convert the table to InnoDB.");
      }
      return new Arrival(entry, rows, PostedRows.insert(session, table, rows));
    } catch (PostedRows.Refused e) {
      throw new ApiError(
          e.clash() ? HttpStatus.CONFLICT : HttpStatus.BAD_REQUEST,
          String.valueOf(e.getMessage()),
          "Nothing was inserted. Mend that row, and send them all again.");
    }
  }

  private static TableSchema schema(TableEntry entry, Session session) {
    return new Catalog(session)
        .table(entry.from())
        .orElseThrow(
            () ->
                new ApiError(
                    HttpStatus.SERVICE_UNAVAILABLE,
                    "The account under insert-as sees no table " + entry.from() + ".",
                    "Grant it INSERT on that table."));
  }
}
