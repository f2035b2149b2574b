package dev.sluice.elasticsearch;

import com.alibaba.fastjson2.JSONObject;
import com.google.common.collect.Iterables;
import dev.sluice.core.problem.Refusal;
import java.util.Optional;
import java.util.Set;

/**
 * An index as the server describes it.
 *
 * @param name its own, where the user named an alias of it
 * @param generation changes when it is made anew or restored from a snapshot
 */
record IndexState(String name, Set<String> aliases, JSONObject mappings, String generation) {
  static Optional<IndexState> read(Http http, String name) {
    Http.Reply reply = http.call("GET", Http.path(name, "?flat_settings=true"));
    if (reply.lacksIndex()) {
      return Optional.empty();
    }
    JSONObject indexes = http.require(reply);
    String own = Iterables.get(indexes.keySet(), 0);
    if (!(indexes.get(own) instanceof JSONObject index
        && index.get("settings") instanceof JSONObject settings)) {
      throw http.refusal(reply, false);
    }
    if (indexes.size() > 1 || index.containsKey("data_stream")) {
      throw new Refusal(
          name + " is a data stream, or an alias of several indexes.",
          "Name an index, or an alias of just one.");
    }
    return Optional.of(
        new IndexState(
            own,
            index.getJSONObject("aliases").keySet(),
            index.getJSONObject("mappings"),
            settings.get("index.uuid") + " " + settings.getOrDefault("index.history.uuid", "")));
  }
}
