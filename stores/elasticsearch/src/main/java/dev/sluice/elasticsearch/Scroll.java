package dev.sluice.elasticsearch;

import com.alibaba.fastjson2.JSONObject;
import dev.sluice.core.problem.Refusal;
import dev.sluice.store.RowKey;
import dev.sluice.store.RowStore;
import java.util.List;
import java.util.Map;

/** Lists the ids of an index's documents. */
record Scroll(Http http, String index) {
  private static final int IDS_AT_ONCE = 500;
  private static final String KEPT = "5m";

  boolean hasDocuments() {
    return refresh()
        && http.require(http.call("GET", Http.path(index, "/_count?terminate_after=1")))
                .getLongValue("count")
            > 0;
  }

  void visit(RowStore.KeyVisitor visitor) {
    if (!refresh()) {
      return;
    }
    JSONObject page =
        whole(
            http.call(
                "POST",
                Http.path(index, "/_search?scroll=" + KEPT),
                Map.of("size", IDS_AT_ONCE, "_source", false, "sort", List.of("_doc"))));
    for (List<RowKey> ids = ids(page); !ids.isEmpty() && visitor.visit(ids); ids = ids(page)) {
      page =
          whole(
              http.call(
                  "POST",
                  "/_search/scroll",
                  Map.of("scroll", KEPT, "scroll_id", page.getString("_scroll_id"))));
    }
    // After a failure the server drops it by itself.
    var unused =
        http.call("DELETE", "/_search/scroll", Map.of("scroll_id", page.getString("_scroll_id")));
  }

  /** Makes every write visible to a search. Returns false if there is no such index. */
  private boolean refresh() {
    Http.Reply reply = http.call("POST", Http.path(index, "/_refresh"));
    return !reply.lacksIndex() && !http.require(reply).isEmpty();
  }

  private JSONObject whole(Http.Reply reply) {
    JSONObject page = http.require(reply);
    JSONObject shards = page.getJSONObject("_shards");
    if (page.getBooleanValue("timed_out")
        || shards.getIntValue("successful") < shards.getIntValue("total")) {
      throw new Refusal(
          "Some shards of " + index + " did not answer.", "Check the cluster's health.");
    }
    return page;
  }

  private static List<RowKey> ids(JSONObject page) {
    return page.getJSONObject("hits").getJSONArray("hits").stream()
        .map(hit -> RowKey.ofText(((JSONObject) hit).getString("_id")))
        .toList();
  }
}
