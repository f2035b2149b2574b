package dev.sluice.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONArray;
import com.alibaba.fastjson2.JSONObject;
import com.google.common.collect.Iterables;
import dev.sluice.core.problem.Refusal;
import dev.sluice.store.Cells;
import dev.sluice.store.JsonCells;
import dev.sluice.store.Rejection;
import dev.sluice.store.RowKey;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes documents by the bulk API, and acts on the answer for each one. */
record Bulk(Http http, String alias, List<String> columns) {
  private static final int REQUEST_BYTES = 2 << 20;
  private static final int BUSY = 429;
  private static final int CONFLICT = 409;
  private static final Duration FIRST_PAUSE = Duration.ofMillis(50);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

  /** An ingest pipeline would make the documents differ from the rules' result. */
  private static final String PATH =
      "/_bulk?pipeline=_none&filter_path=error,errors,items.*.status,items.*.error";

  /** The errors whose reason quotes no document. */
  private static final Pattern ABOUT_INDEX =
      Pattern.compile("(cluster_block|index_closed|routing_missing|security)_exception");

  private static final Pattern FIELD_TYPE = Pattern.compile("^[^']*?] of type \\[(\\w+)]");

  /** A delete if it has no cells. Without a version, it replaces a document of any version. */
  private record Action(RowKey key, Cells cells, boolean versioned) {}

  Map<RowKey, Rejection> write(Map<RowKey, Cells> rows, long version) {
    Map<RowKey, Rejection> refused = new HashMap<>();
    List<Action> open = new ArrayList<>();
    rows.forEach((key, cells) -> open.add(new Action(key, cells, true)));
    for (int next = 0; next < open.size(); ) {
      ByteArrayOutputStream body = new ByteArrayOutputStream(1 << 16);
      int first = next;
      while (next < open.size() && body.size() < REQUEST_BYTES) {
        append(body, open.get(next++), version);
      }
      settle(open.subList(first, next), body.toByteArray(), version, refused);
    }
    return refused;
  }

  /** Sends a request, and then whatever its answer asks for, until nothing is left. */
  private void settle(
      List<Action> first, byte[] firstBody, long version, Map<RowKey, Rejection> refused) {
    List<Action> actions = first;
    byte[] body = firstBody;
    Duration pause = FIRST_PAUSE;
    while (true) {
      List<Http.Reply> answers = send(body, actions.size());
      List<Action> again = new ArrayList<>();
      for (int i = 0; i < answers.size(); i++) {
        followUp(actions.get(i), answers.get(i), refused).ifPresent(again::add);
      }
      if (again.isEmpty()) {
        return;
      }
      Optional<Http.Reply> busy =
          answers.stream().filter(answer -> answer.status() == BUSY).findFirst();
      if (busy.isPresent()) {
        pause = again.size() < actions.size() ? FIRST_PAUSE : pause.multipliedBy(2);
        if (pause.compareTo(LONGEST_PAUSE) > 0 || Thread.currentThread().isInterrupted()) {
          throw fault(busy.get());
        }
        LockSupport.parkNanos(pause.toNanos());
      }
      ByteArrayOutputStream rest = new ByteArrayOutputStream();
      again.forEach(action -> append(rest, action, version));
      actions = again;
      body = rest.toByteArray();
    }
  }

  /** The answer for each action, or none if all succeeded. */
  private List<Http.Reply> send(byte[] body, int actions) {
    Http.Reply reply = http.call("POST", Http.path(alias, PATH), "application/x-ndjson", body);
    if (reply.status() == BUSY) {
      return Collections.nCopies(actions, reply);
    }
    if (reply.status() != 200
        || !(reply.body().get("items") instanceof JSONArray items)
        || items.size() != actions) {
      throw fault(reply);
    }
    return !reply.body().getBooleanValue("errors", true)
        ? List.of()
        : items.stream()
            .map(item -> (JSONObject) Iterables.getOnlyElement(((JSONObject) item).values()))
            .map(item -> new Http.Reply(item.getIntValue("status"), item))
            .toList();
  }

  private Optional<Action> followUp(
      Action action, Http.Reply answer, Map<RowKey, Rejection> refused) {
    if (answer.status() == BUSY) {
      return Optional.of(action);
    }
    if (!answer.body().containsKey("error")) {
      return Optional.empty();
    }
    if (answer.status() == CONFLICT && action.versioned) {
      // Someone else gave it a higher version. If that was a later writer, the alias is gone by
      // now.
      return Optional.of(new Action(action.key, action.cells, false));
    }
    // If the index is at fault and not the document, the delete that follows fails too.
    if ((answer.status() != 400 && answer.status() != 500) || action.cells.isEmpty()) {
      throw fault(answer);
    }
    refused.put(action.key, rejection(answer));
    return Optional.of(new Action(action.key, Cells.NONE, true));
  }

  private Refusal fault(Http.Reply answer) {
    return answer.lacksIndex() || answer.error().equals("invalid_index_name_exception")
        ? new Refusal(
            "Sluice's alias "
                + alias
                + " is gone: the index was deleted, or another writer has taken over.",
            "If this repeats, make sure that only one pipeline writes the index.")
        : http.refusal(answer, ABOUT_INDEX.matcher(answer.error()).matches());
  }

  /**
   * The server's reason quotes the value, so only the column and the field's type are taken from
   * it.
   */
  private Rejection rejection(Http.Reply answer) {
    String reason = Objects.toString(answer.body().getJSONObject("error").get("reason"), "");
    Matcher type = FIELD_TYPE.matcher(reason);
    return new Rejection(
        columns.stream()
            .filter(name -> reason.contains("[" + name + "]") || reason.contains("[" + name + "."))
            .min(Comparator.comparing(name -> reason.indexOf("[" + name)))
            .orElse(""),
        "The index's mapping refuses the value (%s%s). Mend the value, convert it in a set rule, or change the mapping."
            .formatted(
                answer.error(), type.find() ? ", in a field of the type " + type.group(1) : ""));
  }

  private static void append(ByteArrayOutputStream body, Action action, long version) {
    String head =
        (action.cells.isEmpty() ? "{\"delete\":{\"_id\":" : "{\"index\":{\"_id\":")
            + JSON.toJSONString(action.key.text())
            + (action.versioned
                ? ",\"version\":" + version + ",\"version_type\":\"external_gte\"}}\n"
                : "}}\n");
    body.writeBytes(head.getBytes(UTF_8));
    if (!action.cells.isEmpty()) {
      body.writeBytes(JsonCells.document(action.cells));
      body.write('\n');
    }
  }
}
