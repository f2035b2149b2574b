package dev.sluice.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.core.problem.Refusal;
import dev.sluice.store.Cells;
import dev.sluice.store.Endpoint;
import dev.sluice.store.Rejection;
import dev.sluice.store.RowKey;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The answers that a real server gives only when it is overloaded or secured. */
class BulkTest {
  private static final String DONE = "{\"status\":201}";
  private static final String BUSY =
      "{\"status\":429,\"error\":{\"type\":\"es_rejected_execution_exception\",\"reason\":\"queue\"}}";
  private static final String UNFIT =
      "{\"status\":400,\"error\":{\"type\":\"document_parsing_exception\",\"reason\":\"[1:8] failed to parse field [age] of type [byte] in document with id 'c'. Preview of field's value: 'private [name]'\"}}";

  private record Answer(int status, String body) {}

  private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final List<String> authorizations = new CopyOnWriteArrayList<>();
  private HttpServer server;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddresses.forString("127.0.0.1"), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.add(
              Pattern.compile("(index|delete)\":\\{\"_id\":\"(\\w+)")
                  .matcher(new String(exchange.getRequestBody().readAllBytes(), UTF_8))
                  .results()
                  .map(action -> action.group(1) + " " + action.group(2))
                  .collect(joining(", ")));
          authorizations.add(
              String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
          Answer answer = answers.remove();
          exchange.getResponseHeaders().add("Location", "/elsewhere");
          exchange.sendResponseHeaders(answer.status, 0);
          exchange.getResponseBody().write(answer.body.getBytes(UTF_8));
          exchange.close();
        });
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void onlyWhatTheServerWasTooBusyForIsSentAgainAndARefusedRowIsDeleted() {
    answers.addAll(
        List.of(
            new Answer(429, "Too Many Requests"),
            items(DONE, BUSY, UNFIT),
            items(BUSY, DONE),
            items(DONE)));

    Map<RowKey, Rejection> refused = write("", "", "a", "b", "c");

    assertThat(requests)
        .containsExactly(
            "index a, index b, index c",
            "index a, index b, index c",
            "index b, delete c",
            "index b");
    assertThat(refused).containsOnlyKeys(RowKey.ofText("c"));
    assertThat(refused.get(RowKey.ofText("c")).column()).isEqualTo("age");
    assertThat(refused.get(RowKey.ofText("c")).reason())
        .contains("document_parsing_exception", "type byte")
        .doesNotContain("private");
  }

  @Test
  void anErrorThatIsNotAboutTheDocumentFailsTheWriteAndQuotesNothing() {
    for (List<Answer> script :
        List.of(
            List.of(
                items(
                    "{\"status\":503,\"error\":{\"type\":\"other_exception\",\"reason\":\"private\"}}")),
            List.of(items(UNFIT), items(UNFIT)),
            List.of(items()),
            List.of(new Answer(200, "<html>private</html>")),
            List.of(new Answer(307, "private")))) {
      answers.addAll(script);
      requests.clear();

      assertThatThrownBy(() -> write("", "", "a"))
          .isInstanceOf(Refusal.class)
          .hasMessageContaining("answers")
          .hasMessageNotContaining("private");
      assertThat(requests).hasSameSizeAs(script);
    }
  }

  @Test
  void credentialsAreSentAndNeverShown() {
    answers.addAll(
        List.of(
            items(DONE),
            new Answer(
                401, "{\"error\":{\"type\":\"security_exception\",\"reason\":\"no key a2V5\"}}")));

    assertThat(write("sluice", "", "a")).isEmpty();
    assertThatThrownBy(() -> write("", "a2V5\n", "a"))
        .hasMessageContaining("401")
        .hasMessageContaining("api-key")
        .hasMessageNotContaining("a2V5");
    assertThatThrownBy(() -> write("", "a2V5\r\nHost: x", "a"))
        .hasMessageContaining("is not an API key")
        .hasMessageNotContaining("a2V5");
    assertThat(authorizations)
        .containsExactly(
            "Basic " + Base64.getEncoder().encodeToString("sluice:pä ss".getBytes(UTF_8)),
            "ApiKey a2V5");
  }

  private Map<RowKey, Rejection> write(String user, String apiKey, String... ids) {
    Map<RowKey, Cells> rows = new LinkedHashMap<>();
    Stream.of(ids)
        .forEach(id -> rows.put(RowKey.ofText(id), new Cells(Map.of("age", new byte[] {'1'}))));
    Endpoint endpoint =
        new Endpoint(
            "elasticsearch",
            "http://127.0.0.1:" + server.getAddress().getPort(),
            user,
            "pä ss",
            "");
    return new Bulk(new Http(new Access(endpoint, apiKey)), "t", List.of("name", "age"))
        .write(rows, 1);
  }

  private static Answer items(String... each) {
    return new Answer(
        200,
        Stream.of(each)
            .map(item -> "{\"index\":" + item + "}")
            .collect(joining(",", "{\"errors\":true,\"items\":[", "]}")));
  }
}
