package dev.sluice.elasticsearch;

import static java.util.Objects.requireNonNull;

import com.alibaba.fastjson2.JSONArray;
import com.alibaba.fastjson2.JSONObject;
import com.google.common.collect.Maps;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.Column;
import dev.sluice.store.Cells;
import dev.sluice.store.JsonCells;
import dev.sluice.store.Layout;
import dev.sluice.store.Rejection;
import dev.sluice.store.RowKey;
import dev.sluice.store.RowStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes one index.
 *
 * <p>The server forgets a deleted document's version after {@code index.gc_deletes}, so versions
 * alone would let a late write bring it back. Therefore each writer writes through an alias of its
 * own, and removes those of earlier writers. Versions order only what was already inside the
 * cluster at that moment.
 */
final class IndexClient implements RowStore {
  /** No index can have a capital in its name, so a write to a removed alias never creates one. */
  private static final String WRITER = ".Sluice-";

  private final Http http;
  private final Layout layout;
  private final String name;
  private @Nullable Mapping mapping;
  private @Nullable Bulk bulk;

  IndexClient(Http http, Layout layout) {
    this.http = http;
    this.layout = layout;
    this.name = layout.sink().name();
  }

  @Override
  public Map<RowKey, Cells> read(String table, Collection<RowKey> keys) {
    Map<RowKey, Cells> rows = new HashMap<>();
    if (mapping == null) {
      mapping = IndexState.read(http, name).map(this::usableMapping).orElse(null);
    }
    if (mapping == null || keys.isEmpty()) {
      return rows;
    }
    JSONArray documents =
        http.require(
                http.call(
                    "POST",
                    Http.path(name, "/_mget"),
                    Map.of("ids", keys.stream().map(RowKey::text).toList())))
            .getJSONArray("docs");
    for (int i = 0; i < documents.size(); i++) {
      JSONObject document = documents.getJSONObject(i);
      Http.Reply part = new Http.Reply(500, document);
      if (document.getBooleanValue("found")) {
        rows.put(
            RowKey.ofText(document.getString("_id")),
            mapping.fromIndex(JsonCells.cellsOf(document.get("_source"))));
      } else if (document.containsKey("error") && !part.lacksIndex()) {
        throw http.refusal(part, true);
      }
    }
    return rows;
  }

  @Override
  public void scanKeys(String table, KeyVisitor visitor) {
    new Scroll(http, name).visit(visitor);
  }

  @Override
  public String generation() {
    return IndexState.read(http, name).map(IndexState::generation).orElse("");
  }

  @Override
  public String takeOver(Runnable confirm) {
    IndexState index = IndexState.read(http, name).orElseGet(this::create);
    mapping = usableMapping(index);
    addFields(index, mapping);
    String alias =
        name + WRITER + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    List<Map<String, ?>> actions = new ArrayList<>();
    index.aliases().stream()
        .filter(old -> old.contains(WRITER))
        .forEach(old -> actions.add(Map.of("remove", Map.of("index", index.name(), "alias", old))));
    actions.add(Map.of("add", Map.of("index", index.name(), "alias", alias)));
    if (!http.require(http.call("POST", "/_aliases", Map.of("actions", actions)))
        .getBooleanValue("acknowledged")) {
      throw new Refusal(
          "Not every node has taken Sluice's alias of " + name + ".",
          "Check the cluster's health.");
    }
    // Whoever takes over after this point sees the alias, and removes it.
    confirm.run();
    bulk = new Bulk(http, alias, Column.names(layout.given()));
    return index.generation();
  }

  @Override
  public Map<RowKey, Rejection> write(String table, Map<RowKey, Cells> rows, long stamp) {
    return requireNonNull(bulk)
        .write(Maps.transformValues(rows, requireNonNull(mapping)::toIndex), stamp);
  }

  @Override
  public void close() {}

  /**
   * The fields are added afterwards, so that those of a matching index template stay as they are.
   */
  private IndexState create() {
    // Text in a JSON column that happens to look like a date would make its field refuse other
    // text.
    Http.Reply reply =
        http.call("PUT", Http.path(name, ""), Map.of("mappings", Map.of("date_detection", false)));
    return IndexState.read(http, name).orElseThrow(() -> http.refusal(reply, true));
  }

  private Mapping usableMapping(IndexState index) {
    Mapping found = new Mapping(index, layout);
    found.requireUsable();
    return found;
  }

  private void addFields(IndexState index, Mapping present) {
    if (!present.additions(true).isEmpty()) {
      String path = Http.path(index.name(), "/_mapping");
      Http.Reply reply = http.call("PUT", path, Map.of("properties", present.additions(true)));
      http.require(
          reply.status() == 400
              ? http.call("PUT", path, Map.of("properties", present.additions(false)))
              : reply);
    }
  }
}
