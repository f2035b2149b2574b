package dev.sluice.redis;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.problem.Problem;
import dev.sluice.store.Endpoint;
import dev.sluice.store.Layout;
import dev.sluice.store.RowCheck;
import dev.sluice.store.RowFormat;
import dev.sluice.store.RowStore;
import dev.sluice.store.RowStoreType;
import dev.sluice.store.SinkSettings;
import dev.sluice.store.Texts;
import dev.sluice.store.Written;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code to: "redis:user:{id}"}. An entry owns the keys of its pattern, and touches no other. */
public final class RedisStore implements RowStoreType {
  @Override
  public String scheme() {
    return "redis";
  }

  @Override
  public String form() {
    return "redis:PATTERN";
  }

  @Override
  public List<String> fileKeys() {
    return List.of(scheme());
  }

  @Override
  public List<String> entryKeys() {
    return List.of("format");
  }

  @Override
  public SinkSettings settings(Written.Keys file) {
    Optional<? extends Written> section = file.optional(scheme());
    Optional<Endpoint> endpoint =
        section
            .flatMap(value -> value.section(Endpoint.KEYS))
            .map(keys -> Endpoint.read(scheme(), keys, Commands.URLS));
    return (entry, to, pattern, source) -> {
      boolean json =
          entry
              .optional("format")
              .flatMap(format -> format.oneOf(List.of("hash", "json")))
              .filter("json"::equals)
              .isPresent();
      Optional<Problem> flaw = KeyPattern.flaw(pattern);
      if (flaw.isPresent()) {
        return to.refuse(flaw.get().cause(), flaw.get().remedy());
      }
      return section.isEmpty()
          ? to.refuse(
              "to names keys of Redis, and the file names no Redis.",
              "Add redis: {url: \"" + Commands.URLS.example() + "\"}.")
          : endpoint.map(server -> Sink.of(scheme(), pattern, new RedisOptions(server, json)));
    };
  }

  @Override
  public Optional<Problem> clash(Sink one, Sink other) {
    return KeyPattern.of(one.name()).overlaps(KeyPattern.of(other.name()))
        ? Optional.of(
            new Problem(
                0,
                "have patterns that could give the same key",
                "Start each pattern with a word of its own, as in user:{id} and order:{id}."))
        : Optional.empty();
  }

  @Override
  public boolean writesJson(Sink sink) {
    return RedisOptions.of(sink).json();
  }

  @Override
  public List<Problem> check(Layout layout) {
    List<String> named = KeyPattern.of(layout.sink().name()).columns();
    return named.size() == layout.key().size()
            && layout.key().stream()
                .allMatch(name -> named.stream().anyMatch(name::equalsIgnoreCase))
        ? List.of()
        : List.of(
            new Problem(
                0,
                "The pattern names %s, and the key of %s is %s."
                    .formatted(
                        String.join(", ", named), layout.source(), String.join(", ", layout.key())),
                "Name each of the key's columns once, as in %s, or name another unique key under key."
                    .formatted(layout.key().stream().collect(joining("}:{", "NAME:{", "}")))));
  }

  @Override
  public RowCheck rowCheck(Layout layout) {
    return Texts.check(layout);
  }

  @Override
  public void require(Sink sink) {
    var unused = new Commands.Settings(RedisOptions.of(sink).endpoint());
  }

  @Override
  public RowFormat format(Layout layout) {
    return new RedisFormat(layout);
  }

  @Override
  public RowStore connect(Layout layout) {
    RedisFormat format = new RedisFormat(layout);
    return new RedisClient(layout.sink(), key -> format.key(key).isPresent());
  }

  @Override
  public String address(Sink sink) {
    return RedisOptions.of(sink).endpoint().url();
  }

  @Override
  public Optional<Problem> foreignRows(Sink sink, @Nullable Layout layout) {
    KeyPattern pattern = KeyPattern.of(sink.name());
    try (RowStore redis =
        layout != null
            ? connect(layout)
            : new RedisClient(sink, key -> pattern.values(key.text()).isPresent())) {
      // An account that may not ask this is better told now than at the first write.
      var unused = redis.generation();
      return redis.hasRows(sink.name())
          ? Optional.of(
              new Problem(
                  0,
                  "Redis already holds keys of the pattern " + sink.name() + ".",
                  "Choose another pattern, or set adopt: true to let Sluice overwrite and delete them."))
          : Optional.empty();
    }
  }
}
