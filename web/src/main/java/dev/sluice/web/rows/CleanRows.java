package dev.sluice.web.rows;

import com.google.common.net.UrlEscapers;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.web.api.Answers;
import dev.sluice.web.api.ApiError;
import dev.sluice.web.api.Databases;
import dev.sluice.web.api.Query;
import dev.sluice.web.api.Tables;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.List;

/** The routes that read a clean table. */
public record CleanRows(Databases databases, Tables tables) {

  public void list(Context context) throws InterruptedException {
    TableEntry entry = shown(context);
    Query query = new Query(context, "limit", "after", "from", "key");
    int limit = query.limit();
    List<String> key = query.all("key");
    CleanTable.Page page =
        databases.onTarget(
            store -> {
              CleanTable table = CleanTable.open(entry, store);
              return key.isEmpty()
                  ? table.page(query.first("after").orElse(null), query.all("from"), limit)
                  : table.lookUp(key);
            });
    if (page.next() != null) {
      Answers.nextPage(context, limit, page.next());
    }
    Answers.json(context, page.rows());
  }

  public void one(Context context) throws InterruptedException {
    TableEntry entry = shown(context);
    List<String> key = List.of(context.pathParam("key"));
    CleanTable.Page page = databases.onTarget(store -> CleanTable.open(entry, store).lookUp(key));
    if (page.rows().isEmpty()) {
      throw new ApiError(
          HttpStatus.NOT_FOUND, entry.name() + " has no row with this key.", whereToLook(entry));
    }
    Answers.json(context, page.rows().get(0));
  }

  /** A private table has rows that the rules keep out of every target. */
  private TableEntry shown(Context context) {
    TableEntry entry = tables.of(context);
    if (!entry.isPrivate()) {
      return entry;
    }
    return databases.pipeline().views().stream()
        .filter(view -> entry.onePer() != null && entry.onePer().equals(view.onePer()))
        .findFirst()
        .orElseThrow(
            () ->
                new ApiError(
                    HttpStatus.NOT_FOUND,
                    entry.name() + " is a private copy, whose rows are not shown.",
                    "Read a view of it."));
  }

  private static String whereToLook(TableEntry entry) {
    String path = "/api/tables/" + UrlEscapers.urlPathSegmentEscaper().escape(entry.name());
    return entry.readsTopic()
        ? path + "/rejects lists the messages that were refused."
        : path + "/explain?key=KEY says why.";
  }
}
