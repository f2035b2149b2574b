package dev.sluice.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.pipeline.Setting;
import dev.sluice.core.problem.Refusal;
import dev.sluice.store.Endpoint;
import dev.sluice.store.Written;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;

/**
 * The {@code elasticsearch} section of a file.
 *
 * @param apiKey the name of the variable that holds it, as it is written, or nothing
 */
public record Access(Endpoint endpoint, String apiKey) {
  static final Endpoint.Urls URLS =
      new Endpoint.Urls("http", "https", ".*", "http://127.0.0.1:9200");

  static Access read(String section, Written.Keys keys) {
    if (keys.optional("user").isPresent() || keys.optional("password").isPresent()) {
      keys.optional("api-key")
          .ifPresentOrElse(
              key ->
                  key.refuse(
                      key.name() + " does not go with user and password.",
                      "Keep one of the two ways to sign in."),
              () ->
                  Map.of("user", "sluice", "password", "\"${SEARCH_PASSWORD}\"")
                      .forEach(keys::required));
    }
    return new Access(Endpoint.read(section, keys, URLS), Endpoint.secret(keys, "api-key"));
  }

  /** The value of the header Authorization, with this process's variables. */
  Optional<String> authorization() {
    if (!apiKey.isEmpty()) {
      String key = new Setting(apiKey).value().strip();
      if (!key.matches("[!-~]+")) {
        throw new Refusal(
            endpoint.section() + ".api-key is not an API key.",
            "Give it in its encoded form, which is one word of base64.");
      }
      return Optional.of("ApiKey " + key);
    }
    String account =
        new Setting(endpoint.user()).value() + ":" + new Setting(endpoint.password()).value();
    return endpoint.user().isEmpty()
        ? Optional.empty()
        : Optional.of("Basic " + Base64.getEncoder().encodeToString(account.getBytes(UTF_8)));
  }
}
