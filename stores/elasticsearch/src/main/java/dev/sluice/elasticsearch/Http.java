package dev.sluice.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONObject;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.core.problem.Refusal;
import dev.sluice.store.Endpoint;
import dev.sluice.store.JsonCells;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.cert.Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Calls one server. It follows no redirect, so credentials go nowhere else. */
final class Http {
  private static final Duration CONNECTING = Duration.ofSeconds(5);
  private static final Duration ANSWERING = Duration.ofSeconds(60);

  /**
   * By the certificates that they trust. A client's threads end only with the collector, so each is
   * used again.
   */
  private static final Map<List<Certificate>, HttpClient> CLIENTS = new ConcurrentHashMap<>();

  /** An answer. Its body is empty if it was no JSON object. */
  record Reply(int status, JSONObject body) {
    /** The type of its error, such as {@code index_not_found_exception}, or nothing. */
    String error() {
      return body.get("error") instanceof JSONObject error
          ? Objects.toString(error.get("type"), "")
          : "";
    }

    boolean lacksIndex() {
      return error().equals("index_not_found_exception");
    }
  }

  private final Endpoint endpoint;
  private final Endpoint.Address address;
  private final HttpRequest.Builder template = HttpRequest.newBuilder();
  private final HttpClient client;

  /** Asks nothing of the server. */
  Http(Access access) {
    this.endpoint = access.endpoint();
    this.address = endpoint.address(Access.URLS);
    if (URI.create(address.toString()).getHost() == null) {
      throw new Refusal(
          endpoint.section() + ".url has a host's name that HTTP does not allow.",
          "Use one without an underscore, or the host's address.");
    }
    access.authorization().ifPresent(value -> template.header("Authorization", value));
    this.client =
        CLIENTS.computeIfAbsent(
            endpoint.trusted(),
            trusted ->
                HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(CONNECTING)
                    .sslContext(Endpoint.trusting(trusted))
                    .build());
  }

  /** The server's own name for an index may hold any character. */
  static String path(String index, String rest) {
    return "/" + URLEncoder.encode(index, UTF_8) + rest;
  }

  Reply call(String method, String path) {
    return send(template.copy().method(method, HttpRequest.BodyPublishers.noBody()), path);
  }

  Reply call(String method, String path, Map<String, ?> body) {
    return call(method, path, "application/json", JSON.toJSONBytes(body));
  }

  Reply call(String method, String path, String contentType, byte[] body) {
    return send(
        template
            .copy()
            .header("Content-Type", contentType)
            .method(method, HttpRequest.BodyPublishers.ofByteArray(body)),
        path);
  }

  /** The body of an answer that reports success. */
  @CanIgnoreReturnValue
  JSONObject require(Reply reply) {
    if (reply.status / 100 != 2 || reply.body.isEmpty()) {
      throw refusal(reply, true);
    }
    return reply.body;
  }

  /**
   * Takes whether the server's reason may be shown, since that for a document can quote its values.
   */
  Refusal refusal(Reply reply, boolean withReason) {
    String reason =
        withReason && reply.status != 401 && reply.body.get("error") instanceof JSONObject error
            ? ": " + error.get("reason")
            : "";
    return new Refusal(
        "%s answers %d%s."
            .formatted(
                address,
                reply.status,
                reply.error().isEmpty() ? "" : " (" + reply.error() + reason + ")"),
        switch (reply.status) {
          case 401 -> "Check user and password, or api-key, under " + endpoint.section() + ".";
          case 403 ->
              "Lift any block on the index, and let the account read, write and manage every name that starts with the index's.";
          case 429 -> "Check the server's load and its free disk.";
          default ->
              "Check that "
                  + endpoint.section()
                  + ".url names an Elasticsearch or OpenSearch, and read that server's log.";
        });
  }

  private Reply send(HttpRequest.Builder request, String path) {
    // A request's own timeout would end with the headers of its answer.
    Future<HttpResponse<String>> answer =
        client.sendAsync(
            request.uri(URI.create(address + path)).build(),
            HttpResponse.BodyHandlers.ofString(UTF_8));
    try {
      HttpResponse<String> response = answer.get(ANSWERING.toSeconds(), TimeUnit.SECONDS);
      return new Reply(
          response.statusCode(),
          JsonCells.parse(response.body()) instanceof JSONObject body ? body : new JSONObject());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw endpoint.unreachable(address, e);
    } catch (ExecutionException | TimeoutException e) {
      throw endpoint.unreachable(address, e);
    } finally {
      answer.cancel(true);
    }
  }
}
