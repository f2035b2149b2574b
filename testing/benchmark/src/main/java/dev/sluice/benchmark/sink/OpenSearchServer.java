package dev.sluice.benchmark.sink;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.benchmark.process.Child;
import dev.sluice.benchmark.process.Running;
import dev.sluice.sandbox.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** One node from {@code bin/cluster}. Sluice's mapping serves the plain writes too. */
public final class OpenSearchServer implements SinkServer {
  private static final int BATCH = 5_000;

  private final int port = Ports.reservePair();
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Running running;

  public OpenSearchServer(Path home) throws Exception {
    running =
        new Running(
            List.of(
                new Child(
                    Files.createDirectories(home).resolve("opensearch.log"),
                    Map.of(
                        "CLUSTER_DIR",
                        home.toString(),
                        "OPENSEARCH_PORT",
                        "" + port,
                        "OPENSEARCH_JAVA_OPTS",
                        "-Xms1g"),
                    List.of(System.getProperty("sluice.home") + "/bin/cluster", "opensearch"))),
            "Exception in thread");
    running.awaitOutput("OpenSearch is ready");
  }

  @Override
  public String section() {
    return "elasticsearch: {url: \"http://127.0.0.1:" + port + "\"}";
  }

  @Override
  public String to() {
    return "elasticsearch:users";
  }

  @Override
  public void empty() throws IOException, InterruptedException {
    call("DELETE", "?ignore_unavailable=true", "");
    call(
        "PUT",
        "",
        """
        {"mappings": {"properties": {"id": {"type": "long"}, "age": {"type": "long"},
          "name": {"type": "text", "fields": {"keyword": {"type": "keyword", "ignore_above": 256}}}}}}""");
  }

  @Override
  public void write(List<SinkServer.User> users) throws IOException, InterruptedException {
    for (List<SinkServer.User> batch : Lists.partition(users, BATCH)) {
      StringBuilder body = new StringBuilder();
      for (SinkServer.User user : batch) {
        body.append("{\"index\":{\"_id\":\"")
            .append(user.id())
            .append("\"}}\n{\"id\":")
            .append(user.id())
            .append(",\"name\":\"")
            .append(user.name())
            .append("\",\"age\":")
            .append(user.age())
            .append("}\n");
      }
      String answer = call("POST", "/_bulk?filter_path=errors", body.toString());
      checkState(answer.equals("{\"errors\":false}"), answer);
    }
  }

  @Override
  public boolean has(int id) throws IOException, InterruptedException {
    return call("GET", "/_doc/" + id + "?_source=false", "").contains("\"found\":true");
  }

  @Override
  public void close() throws InterruptedException {
    running.close();
  }

  @CanIgnoreReturnValue
  private String call(String method, String path, String body)
      throws IOException, InterruptedException {
    return client
        .send(
            HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/users" + path))
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build(),
            HttpResponse.BodyHandlers.ofString())
        .body();
  }
}
