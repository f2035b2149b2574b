package dev.sluice.scenarios.kit;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONObject;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.sandbox.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** An OpenSearch node from bin/cluster, read and written over plain HTTP. */
public final class OpenSearch implements AutoCloseable {
  private final Path home = Scratch.folder("opensearch");
  private final int port = Ports.reservePair();
  private final HttpClient client = HttpClient.newHttpClient();
  private Program process;

  /** Returns at once. {@link #awaitReady} must follow. */
  public void launch() {
    process =
        new Program(
            home.resolve("opensearch.log"),
            Map.of("CLUSTER_DIR", home.toString(), "OPENSEARCH_PORT", "" + port),
            "cluster",
            "opensearch");
  }

  public void awaitReady() {
    process.awaitOutput("OpenSearch is ready");
    Wait.until("its indexes are open")
        .untilAsserted(() -> call("GET", "/_cluster/health?wait_for_status=yellow&timeout=1s", ""));
  }

  public String url() {
    return "http://127.0.0.1:" + port;
  }

  /** A request that must succeed. Its body may have single quotes for double ones. */
  @CanIgnoreReturnValue
  public String call(String method, String path, String body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url() + path))
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
            .build();
    try {
      HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
      assertThat(response.statusCode()).as(response.body()).isBetween(200, 201);
      return response.body();
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(path, e);
    }
  }

  /** The id and some fields of each document, sorted, with a bar between them. */
  public List<String> rows(String index, String... fields) {
    return search(index, "{'match_all': {}}", fields);
  }

  /** As {@link #rows}, for the documents that a query finds. */
  public List<String> search(String index, String query, String... fields) {
    call("POST", "/" + index + "/_refresh", "");
    return JSON
        .parseObject(
            call("POST", "/" + index + "/_search", "{'size': 10000, 'query': " + query + "}"))
        .getJSONObject("hits")
        .getList("hits", JSONObject.class)
        .stream()
        .map(
            hit ->
                Stream.concat(
                        Stream.of(hit.getString("_id")),
                        Stream.of(fields).map(hit.getJSONObject("_source")::getString))
                    .collect(joining("|")))
        .sorted()
        .toList();
  }

  public void kill() {
    process.kill();
  }

  @Override
  public void close() {
    kill();
    Scratch.delete(home.resolve("opensearch"));
  }
}
