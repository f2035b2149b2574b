package dev.sluice.scenarios.kit;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONArray;
import com.alibaba.fastjson2.JSONObject;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Calls the API behind the link that a Sluice printed. It sends bodies as {@code curl -d} does. */
public record Api(String link, String url, String token) {
  private static final Pattern LINK =
      Pattern.compile("Dashboard: ((http://\\S+?)/(?:#token=(\\S+))?)\n");
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public static Api of(Program sluice) {
    Matcher printed = LINK.matcher(sluice.output());
    assertThat(printed.find()).as(sluice.output()).isTrue();
    return new Api(printed.group(1), printed.group(2), printed.group(3));
  }

  public Api withoutToken() {
    return new Api(url + "/", url, null);
  }

  public HttpResponse<String> send(String method, String path, String body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + path))
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .header("Content-Type", "application/x-www-form-urlencoded");
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    return CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }

  @CanIgnoreReturnValue
  public String get(int status, String path) {
    return expect(status, send("GET", path, ""));
  }

  @CanIgnoreReturnValue
  public String post(int status, String path, String body) {
    return expect(status, send("POST", path, body));
  }

  public JSONObject object(String path) {
    return JSON.parseObject(get(200, path));
  }

  public JSONArray array(String path) {
    return JSON.parseArray(get(200, path));
  }

  private static String expect(int status, HttpResponse<String> response) {
    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    assertThat(response.body()).doesNotContain(Server.PASSWORD);
    return response.body();
  }
}
