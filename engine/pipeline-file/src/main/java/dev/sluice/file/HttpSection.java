package dev.sluice.file;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.sluice.core.pipeline.HttpAccess;
import dev.sluice.core.pipeline.Setting;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Reads {@code http}: on, off, an address, or a section. */
record HttpSection(Variables variables) {
  static final List<String> KEYS = List.of("address", "hosts", "token", "edit-rules");
  private static final Set<String> ON = Set.of("true", "yes", "on");
  private static final Set<String> OFF = Set.of("false", "no", "off");
  private static final HttpAccess USUAL = HttpAccess.DEFAULT;

  /** Empty where it is off. */
  Optional<HttpAccess> read(Value http) {
    if (http.isMap()) {
      return Section.of(http, "http.", KEYS)
          .map(
              section ->
                  access(
                      http,
                      section.optional("address"),
                      section.optional("hosts").map(HttpSection::hosts).orElse(List.of()),
                      section.optional("token"),
                      section.optional("edit-rules").flatMap(Value::flag).orElse(false)));
    }
    return isAmong(http, OFF)
        ? Optional.empty()
        : Optional.of(
            access(
                http,
                Optional.of(http).filter(value -> !isAmong(value, ON)),
                List.of(),
                Optional.empty(),
                false));
  }

  private HttpAccess access(
      Value http,
      Optional<Value> written,
      List<String> hosts,
      Optional<Value> token,
      boolean editsRules) {
    Optional<HostAndPort> address = written.flatMap(this::address);
    String host = address.map(HostAndPort::getHost).orElse(USUAL.host());
    boolean open = token.filter(value -> isAmong(value, OFF)).isPresent();
    if (open && !isLoopback(host)) {
      token
          .orElseThrow()
          .refuse(
              "http.token is off, so anyone who reaches " + host + " could read and post rows.",
              "Remove that line, or listen on 127.0.0.1.");
    }
    return new HttpAccess(
        host,
        address.map(HostAndPort::getPort).orElse(USUAL.port()),
        address.isPresent(),
        hosts,
        !open,
        token.filter(value -> !open && !isAmong(value, ON)).flatMap(this::token).orElse(null),
        editsRules,
        http.line());
  }

  private Optional<HostAndPort> address(Value value) {
    return variables
        .setting(value)
        .flatMap(variables::resolve)
        .map(text -> text.matches("\\d+") ? USUAL.host() + ":" + text : text)
        .flatMap(
            text ->
                ServerSections.isAddress(text) && !text.contains("/")
                    ? Optional.of(HostAndPort.fromString(text.toLowerCase(Locale.ROOT)))
                    : value.refuse(
                        value.name() + " is not an address.",
                        "Write a port, as in 8087, or HOST:PORT."));
  }

  private Optional<Setting> token(Value value) {
    return variables
        .setting(value)
        .flatMap(
            token ->
                variables.resolve(token).stream().allMatch(text -> text.matches("[!-~]{16,256}"))
                    ? Optional.of(token)
                    : value.refuse(
                        "http.token is not 16 to 256 ASCII characters without a space.",
                        "Make one with `openssl rand -hex 16`, or remove it to have one made."));
  }

  private static List<String> hosts(Value hosts) {
    return hosts.items("A name of http.hosts").stream()
        .flatMap(item -> item.text().flatMap(text -> host(item, text)).stream())
        .toList();
  }

  private static Optional<String> host(Value item, String text) {
    return text.matches("[\\w.-]+")
        ? Optional.of(text.toLowerCase(Locale.ROOT))
        : item.refuse(
            item.name() + " is not a host's name.",
            "Write it without a scheme or a port, as in sluice.example.com.");
  }

  private static boolean isLoopback(String host) {
    return host.equals("localhost")
        || (InetAddresses.isInetAddress(host) && InetAddresses.forString(host).isLoopbackAddress());
  }

  private static boolean isAmong(Value value, Set<String> words) {
    return value.text().filter(text -> words.contains(text.toLowerCase(Locale.ROOT))).isPresent();
  }
}
