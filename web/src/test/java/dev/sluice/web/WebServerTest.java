package dev.sluice.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONObject;
import com.alibaba.fastjson2.JSONReader;
import dev.sluice.core.pipeline.HttpAccess;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.problem.Refusal;
import dev.sluice.file.PipelineFile;
import dev.sluice.web.access.Token;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The server of a pipeline whose databases are down. */
class WebServerTest {
  private static final String SECRET = "0123456789abcdef";
  private static final String BEARER = "Authorization: Bearer " + SECRET;
  private static final String HOST = "Host: localhost";

  private static final String PIPELINE =
      """
      name: p
      source: &account {url: "jdbc:mysql://127.0.0.1:%s", user: someone, password: hunter2}
      target: *account
      hbase: {site: hbase-site.xml}
      tables:
        - {from: raw.t, to: clean.t, api: user, insert-as: {user: poster, password: hunter2}}
        - {from: raw.counted, to: "hbase:counted", set: {a: b}, counters: {by_age: age}}
        - {from: raw.shard_*, to: clean.merged, set: {a: b}, unique-across-shards: true}
      """;

  /** Holds a port, and listens on none, so every connection to it is refused. */
  private static Socket deadDatabase;

  private static Pipeline pipeline;
  private static WebServer server;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    deadDatabase = new Socket();
    deadDatabase.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    Path file =
        Files.writeString(folder.resolve("p.yml"), PIPELINE.formatted(deadDatabase.getLocalPort()));
    pipeline = PipelineFile.read(file).orRefuse();
    server = WebServer.start(() -> pipeline, access(0, true), new Token(SECRET));
  }

  @AfterAll
  static void stop() throws IOException {
    server.close();
    deadDatabase.close();
  }

  @ParameterizedTest
  @CsvSource({
    "localhost:1,          ,                                  200",
    "127.0.0.1,            ,                                  200",
    "[::1]:80,             ,                                  200",
    "Sluice.Example,       Origin: https://sluice.example,    200",
    "localhost:1,          Origin: http://localhost:1,        200",
    "other.example,        ,                                  403",
    "localhost.example,    ,                                  403",
    "other.example,        Origin: http://other.example,      403",
    "localhost:1,          Origin: http://localhost:2,        403",
    "localhost:1,          Origin: http://other.example,      403",
    "localhost:1,          Origin: null,                      403",
    "localhost:1,          Sec-Fetch-Site: cross-site,        403",
    "localhost:1,          Sec-Fetch-Site: same-site,         403"
  })
  void answersOnlyItsOwnSite(String host, String header, int status) throws IOException {
    assertThat(ask("GET /api/tables", "Host: " + host, BEARER, header == null ? "X: y" : header))
        .startsWith("HTTP/1.1 " + status)
        .doesNotContainIgnoringCase("Access-Control-Allow");
  }

  @Test
  void servesItsPageToALinkFromElsewhereAndForbidsOutsideAssets() throws IOException {
    assertThat(ask("GET /", HOST, "Sec-Fetch-Site: cross-site"))
        .startsWith("HTTP/1.1 200")
        .contains("default-src 'none'", "frame-ancestors 'none'", "<title>Sluice");
    assertThat(ask("GET /js/main.js", "Host: other.example")).startsWith("HTTP/1.1 403");
  }

  @Test
  void everyDescribedRouteExistsAndNeedsTheTokenUnlessItSaysOtherwise() throws IOException {
    String answer = ask("GET /api/openapi.json", HOST);
    JSONObject paths =
        JSON.parseObject(
                answer.substring(answer.indexOf('{')), JSONReader.Feature.DisableReferenceDetect)
            .getJSONObject("paths");
    assertThat(paths).hasSizeGreaterThan(10);
    for (String path : paths.keySet()) {
      for (String method : Set.of("get", "post", "delete")) {
        JSONObject operation = paths.getJSONObject(path).getJSONObject(method);
        if (operation != null) {
          String request =
              method.toUpperCase(Locale.ROOT)
                  + " "
                  + path.replace("{table}", "clean.t")
                      .replace("{name}", "user")
                      .replace("{key}", "1");
          assertThat(ask(request, HOST, BEARER))
              .as(request)
              // The file does not allow Apply.
              .containsPattern(
                  path.endsWith("/apply")
                      ? "(?s)^HTTP/1.1 403.*edit-rules: on"
                      : "^HTTP/1.1 (20.|400|503)")
              .doesNotContain("hunter2", SECRET);
          for (String offered : List.of("X: y", BEARER + "0")) {
            assertThat(ask(request, HOST, offered).startsWith("HTTP/1.1 401"))
                .as(request)
                .isEqualTo(!operation.containsKey("security"));
          }
        }
      }
    }
  }

  @Test
  void listsTheRulesAsWrittenAndNoMirror() throws IOException {
    assertThat(ask("GET /api/tables", HOST, BEARER))
        .contains(
            "hbase:counted", "clean.merged", "\"set\":[{\"expression\":\"b\",\"name\":\"a\"}]")
        .doesNotContain("_count", "_shard", "mirror");
  }

  @Test
  void isAliveButNotHealthyAndGivesNoFigureThatItDoesNotKnow() throws IOException {
    assertThat(ask("GET /health/live", HOST)).startsWith("HTTP/1.1 200");
    assertThat(ask("HEAD /health", HOST)).startsWith("HTTP/1.1 503");
    assertThat(ask("GET /health", HOST))
        .startsWith("HTTP/1.1 503")
        .contains("The target cannot be read.")
        .doesNotContain("someone");
    assertThat(ask("GET /metrics", HOST))
        .contains("sluice_healthy{pipeline=\"p\"} 0.0")
        .doesNotContain("sluice_lag_seconds");
  }

  @Test
  void refusesALargeBodyBeforeItIsSent() throws IOException {
    assertThat(
            ask("POST /api/user", HOST, BEARER, "Content-Length: 1048577", "Expect: 100-continue"))
        .startsWith("HTTP/1.1 413")
        .contains("1024 KiB");
  }

  @ParameterizedTest
  @CsvSource({
    "GET /api/usr,               404, Did you mean user?",
    "GET /api/tables/no/rows,    404, clean.t",
    "GET /nothing,               404, openapi.json",
    "PUT /api/user,              405, openapi.json",
    "GET /api/user?limit=1001,   400, from 1 to 1000",
    "GET /api/user?key=5%zz,     400, percent sign",
    "GET /api/user?limt=1,       400, Did you mean limit?"
  })
  void saysHowToMendARequest(String request, int status, String remedy) throws IOException {
    assertThat(ask(request, HOST, BEARER)).startsWith("HTTP/1.1 " + status).contains(remedy);
  }

  @Test
  void takesTheNextFreePortUnlessOneIsFixed() {
    try (WebServer second = WebServer.start(() -> pipeline, access(port(server), false), null)) {
      assertThat(port(second)).isGreaterThan(port(server));
      assertThat(second.link()).isEqualTo("http://127.0.0.1:" + port(second) + "/");
    }
    assertThatThrownBy(() -> WebServer.start(() -> pipeline, access(port(server), true), null))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("port " + port(server));
  }

  @Test
  void keepsOnePrivateTokenInTheDataDir(@TempDir Path dataDir) throws IOException {
    assertThat(Token.keptIn(dataDir).fragment())
        .matches("#token=[0-9a-f]{32}")
        .isEqualTo(Token.keptIn(dataDir).fragment());
    assertThat(Files.getPosixFilePermissions(dataDir.resolve("http-token")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  private static HttpAccess access(int port, boolean fixed) {
    return new HttpAccess(
        "127.0.0.1", port, fixed, List.of("sluice.example"), true, null, false, 0);
  }

  private static int port(WebServer of) {
    return URI.create(of.url()).getPort();
  }

  /** By a bare socket, because an HTTP client will not send another Host. */
  private static String ask(String request, String... headers) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port(server))) {
      String text =
          request
              + " HTTP/1.1\r\nConnection: close\r\n"
              + String.join("\r\n", headers)
              + "\r\n\r\n";
      socket.getOutputStream().write(text.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
