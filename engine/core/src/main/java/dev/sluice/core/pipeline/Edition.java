package dev.sluice.core.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Digests of a pipeline file, which tell whether it says what runs. They reveal no secret.
 *
 * @param entries a digest of each deployed entry, by its name
 * @param settings a digest of the settings that only a restart changes
 */
public record Edition(Map<String, String> entries, String settings) {
  public static Edition of(Pipeline pipeline) {
    Map<String, String> entries = new TreeMap<>();
    MaskKey key = pipeline.maskKey();
    for (TableEntry entry : pipeline.written()) {
      String fingerprint = key == null || entry.rules().mask().isEmpty() ? "" : key.fingerprint();
      entries.put(
          entry.name(),
          digest(
              entry.meaning()
                  + fingerprint
                  + Optional.ofNullable(entry.api()).map(TableApi::name)));
    }
    return new Edition(
        entries,
        digest(
            Arrays.asList(
                    pipeline.lanes(), pipeline.retention(), pipeline.harmless(), pipeline.audit())
                .toString()));
  }

  /** A digest of a view's entry as it is written. */
  public static String idOf(TableEntry view) {
    return digest(((Origin.Select) view.origin()).sql() + view.onePer() + view.rules());
  }

  /** One digest of all entries. */
  public String id() {
    return digest(new TreeMap<>(entries).toString());
  }

  /** How this file differs from the one that runs, and what to do, if it does. */
  public Optional<String> describeAgainst(Edition running) {
    List<String> names =
        Sets.union(entries.keySet(), running.entries.keySet()).stream()
            .filter(name -> !Objects.equals(entries.get(name), running.entries.get(name)))
            .sorted()
            .toList();
    if (names.isEmpty()) {
      return Optional.of(
              "The file's lanes, retention, harmless-tables or audit differ from what runs. A restart follows them.")
          .filter(any -> !settings.equals(running.settings));
    }
    return Optional.of(
        "The file differs from what runs, in %s%s. The old rules stay in force until you run sluice apply."
            .formatted(
                String.join(", ", Iterables.limit(names, 5)),
                names.size() > 5 ? " and " + (names.size() - 5) + " more" : ""));
  }

  private static String digest(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString().substring(0, 16);
  }
}
