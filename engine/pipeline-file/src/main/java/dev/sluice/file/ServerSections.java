package dev.sluice.file;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.CanalAccess;
import dev.sluice.core.pipeline.KafkaAccess;
import dev.sluice.core.pipeline.Setting;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the sections that say how to reach a server: source, target, kafka and canal. */
record ServerSections(Variables variables) {
  static final List<String> ACCOUNT_KEYS = List.of("url", "user", "password");
  static final List<String> KAFKA_KEYS = List.of("bootstrap-servers", "properties");
  private static final List<String> CANAL_SERVER_KEYS =
      List.of("address", "destination", "user", "password");
  static final List<String> CANAL_KEYS =
      Stream.of(CANAL_SERVER_KEYS, List.of("topic"), KAFKA_KEYS).flatMap(List::stream).toList();

  private static final Pattern TOPIC = Pattern.compile("[\\w.-]{1,249}");
  private static final Setting NONE = new Setting("");
  private static final Pattern PASSWORD_IN_URL =
      Pattern.compile("(?i)[?&;(,]password\\d?=|^[^?]*@");
  private static final Pattern ADDRESS =
      Pattern.compile("(?:\\w+://)?(?:\\[[0-9a-fA-F:.]+]|[\\w.-]+):(\\d{1,5})");

  Optional<Account> source(Value value) {
    return account(value, this::url);
  }

  Optional<Account> target(Value value) {
    return account(
        value,
        url ->
            url(
                url,
                Account::isTargetUrl,
                "jdbc:mysql://HOST:PORT or jdbc:postgresql://HOST:PORT/DATABASE"));
  }

  private Optional<Account> account(Value value, Function<Value, Optional<Setting>> url) {
    return Section.of(value, value.name() + ".", ACCOUNT_KEYS)
        .flatMap(
            section ->
                login(
                    section,
                    section.required("url", "jdbc:mysql://127.0.0.1:3306").flatMap(url),
                    value.line()));
  }

  /** A section's user and password, for a server. */
  Optional<Account> login(Section section, Optional<Setting> url, int line) {
    Optional<Setting> user = section.required("user", "sluice").flatMap(variables::setting);
    Optional<Setting> password = orNone(section.optional("password"));
    return url.isPresent() && user.isPresent() && password.isPresent()
        ? Optional.of(new Account(url.get(), user.get(), password.get(), line))
        : Optional.empty();
  }

  Optional<KafkaAccess> kafka(Value value) {
    return Section.of(value, "kafka.", KAFKA_KEYS)
        .flatMap(
            section -> {
              Optional<Setting> brokers =
                  section.required("bootstrap-servers", "kafka:9092").flatMap(this::brokers);
              Optional<Map<String, Setting>> properties =
                  section
                      .optional("properties")
                      .map(this::properties)
                      .orElse(Optional.of(Map.of()));
              return brokers.isPresent() && properties.isPresent()
                  ? Optional.of(new KafkaAccess(brokers.get(), properties.get(), value.line()))
                  : Optional.empty();
            });
  }

  /** Reads a Canal server, or its topics, which are on the pipeline's Kafka unless it names one. */
  Optional<CanalAccess> canal(Value value, @Nullable KafkaAccess kafka) {
    return Section.of(value, "canal.", CANAL_KEYS)
        .flatMap(
            section -> {
              Optional<Value> topic = section.optional("topic");
              Optional<Value> stray =
                  (topic.isPresent() ? CANAL_SERVER_KEYS : KAFKA_KEYS)
                      .stream().flatMap(key -> section.optional(key).stream()).findFirst();
              if (stray.isPresent()) {
                return stray
                    .get()
                    .refuse(
                        stray.get().name()
                            + (topic.isPresent() ? " does not go with" : " needs")
                            + " canal.topic.",
                        "Name either a Canal server by its address, or the topic that it writes.");
              }
              return topic.isPresent()
                  ? canalTopics(section, topic.get(), kafka, value.line())
                  : canalServer(section, value.line());
            });
  }

  private Optional<CanalAccess> canalServer(Section section, int line) {
    Optional<Setting> address =
        section.required("address", "127.0.0.1:11111").flatMap(this::address);
    String destination = section.optional("destination").flatMap(Value::text).orElse("example");
    Optional<Setting> user = orNone(section.optional("user"));
    Optional<Setting> password = orNone(section.optional("password"));
    return address.isPresent() && user.isPresent() && password.isPresent()
        ? Optional.of(
            new CanalAccess.Server(address.get(), destination, user.get(), password.get(), line))
        : Optional.empty();
  }

  /** The pipeline's Kafka properties may hold a password, so they never go to other brokers. */
  private Optional<CanalAccess> canalTopics(
      Section section, Value topic, @Nullable KafkaAccess kafka, int line) {
    Optional<List<String>> names = topicNames(topic);
    Map<String, Setting> properties = new HashMap<>();
    Optional<Setting> brokers;
    if (kafka == null || section.optional("bootstrap-servers").isPresent()) {
      brokers = section.required("bootstrap-servers", "kafka:9092").flatMap(this::brokers);
    } else {
      brokers = Optional.of(kafka.bootstrapServers());
      properties.putAll(kafka.properties());
    }
    section.optional("properties").flatMap(this::properties).ifPresent(properties::putAll);
    return names.isPresent() && brokers.isPresent()
        ? Optional.of(
            new CanalAccess.Topics(
                names.get(), new KafkaAccess(brokers.get(), Map.copyOf(properties), line), line))
        : Optional.empty();
  }

  private static Optional<List<String>> topicNames(Value value) {
    List<Value> items = value.items(value.name());
    List<String> names = items.stream().flatMap(item -> item.text().stream()).toList();
    if (names.size() < items.size()) {
      return Optional.empty();
    }
    return !names.isEmpty() && names.stream().allMatch(TOPIC.asMatchPredicate())
        ? Optional.of(names.stream().distinct().toList())
        : value.refuse(
            value.name() + " is not a topic's name, or a list of them.",
            "Write each in letters, digits, dots, dashes and underscores, as in [orders, users].");
  }

  private Optional<Setting> orNone(Optional<Value> value) {
    return value.isPresent() ? variables.exactSetting(value.get()) : Optional.of(NONE);
  }

  /** That of a MySQL server. */
  Optional<Setting> url(Value value) {
    return url(value, Account::isUrl, "jdbc:mysql://HOST:PORT");
  }

  private Optional<Setting> url(Value value, Predicate<String> wellFormed, String form) {
    return variables
        .setting(value)
        .map(url -> new Setting(url.written().replaceFirst("^jdbc:mariadb:", "jdbc:mysql:")))
        .flatMap(
            url -> {
              Optional<String> resolved = variables.resolve(url);
              if (PASSWORD_IN_URL.matcher(resolved.orElse(url.written())).find()) {
                return value.refuse(
                    value.name() + " holds an account or a password.",
                    "Give them as user and password, since a URL may be logged.");
              }
              return resolved.map(wellFormed::test).orElse(true)
                  ? Optional.of(url)
                  : value.refuse(
                      value.name() + " is not the URL of a server.",
                      "Write it as " + form + ", with commas between several hosts.");
            });
  }

  /** Kafka's clients take brokers separated by commas; a YAML list reads as well. */
  private Optional<Setting> brokers(Value value) {
    List<Value> items = value.items(value.name());
    if (items.isEmpty()) {
      return value.refuse(value.name() + " is empty.", "Name a broker as HOST:PORT.");
    }
    List<String> written =
        items.stream()
            .flatMap(item -> variables.setting(item).stream())
            .map(Setting::written)
            .toList();
    if (written.size() < items.size()) {
      return Optional.empty();
    }
    Setting brokers = new Setting(String.join(",", written));
    return variables.resolve(brokers).stream()
            .flatMap(text -> Stream.of(text.split(",")))
            .allMatch(broker -> isAddress(broker.strip()))
        ? Optional.of(brokers)
        : value.refuse(
            value.name() + " is not a list of brokers.", "Write it as HOST:PORT,HOST:PORT.");
  }

  private Optional<Map<String, Setting>> properties(Value value) {
    Map<String, Value> entries = Section.entries(value, value.name() + ".");
    Map<String, Setting> properties = new LinkedHashMap<>();
    entries.forEach(
        (key, entry) -> variables.exactSetting(entry).ifPresent(set -> properties.put(key, set)));
    return properties.size() == entries.size()
        ? Optional.of(Map.copyOf(properties))
        : Optional.empty();
  }

  private Optional<Setting> address(Value value) {
    return variables
        .setting(value)
        .flatMap(
            address ->
                variables.resolve(address).stream()
                        .allMatch(text -> isAddress(text) && !text.contains("/"))
                    ? Optional.of(address)
                    : value.refuse(value.name() + " is not an address.", "Write it as HOST:PORT."));
  }

  static boolean isAddress(String text) {
    Matcher parts = ADDRESS.matcher(text);
    return parts.matches() && isPort(Integer.parseInt(parts.group(1)));
  }

  private static boolean isPort(int port) {
    return port >= 1 && port <= 65535;
  }
}
