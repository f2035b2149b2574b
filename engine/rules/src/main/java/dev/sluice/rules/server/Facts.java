package dev.sluice.rules.server;

import static java.util.stream.Collectors.toMap;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sluice.core.format.FactTables;
import dev.sluice.core.schema.ServerProbe;
import dev.sluice.rules.InvalidRule;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The source's answers by name, with a note of those that were used. */
public final class Facts {
  /** Tables are large and the same in many plans, so each is unpacked once. */
  private static final Cache<List<String>, Object> UNPACKED =
      CacheBuilder.newBuilder().softValues().build();

  private final @Nullable ServerProbe probe;
  private final Map<String, String> answers;
  private final SortedMap<String, String> used = new ConcurrentSkipListMap<>();

  private Facts(@Nullable ServerProbe probe, Map<String, String> answers) {
    this.probe = probe;
    this.answers = answers;
  }

  public static Facts asking(ServerProbe probe) {
    return new Facts(probe, new HashMap<>());
  }

  public static Facts knowing(Map<String, String> answers) {
    return new Facts(null, new HashMap<>(answers));
  }

  /** The same answers, none of them used yet. */
  public Facts fresh() {
    return new Facts(probe, answers);
  }

  public SortedMap<String, String> used() {
    return Collections.unmodifiableSortedMap(new TreeMap<>(used));
  }

  /** Whether these are a plan's facts, to which nothing can be added. */
  public boolean settled() {
    return probe == null;
  }

  /** Notes something that a rule depends on, and that does not come from the source. */
  public void note(String name, String value) {
    used.put(name, value);
  }

  /** A plan's facts whose names have this prefix, keyed by the rest of the name. */
  public Map<String, String> startingWith(String prefix) {
    return answers.entrySet().stream()
        .filter(fact -> fact.getKey().startsWith(prefix))
        .collect(toMap(fact -> fact.getKey().substring(prefix.length()), Map.Entry::getValue));
  }

  /**
   * Asks the source without recording the answer. Returns false for a plan's facts, which have no
   * connection.
   */
  boolean holdsNow(Predicate<ServerProbe> ask) {
    synchronized (answers) {
      return probe != null && ask.test(probe);
    }
  }

  String text(String name, Function<ServerProbe, String> ask) {
    // A probe is one connection, so questions take turns.
    synchronized (answers) {
      String answer = answers.get(name);
      if (answer == null) {
        if (probe == null) {
          throw new InvalidRule(
              "The plan does not hold the source's " + name + ".",
              "Run the same version of Sluice in the bridge and the topology.");
        }
        answer = ask.apply(probe);
        answers.put(name, answer);
      }
      used.put(name, answer);
      return answer;
    }
  }

  /** As {@link #text}, for an answer that goes out of date. Each {@link #fresh} copy asks again. */
  String current(String name, Function<ServerProbe, String> ask) {
    ServerProbe source = probe;
    if (source == null) {
      return text(name, ask);
    }
    synchronized (answers) {
      return used.computeIfAbsent(name, unused -> ask.apply(source));
    }
  }

  /** A long answer, kept deflated, and made into an object by {@code read}. */
  <T> T table(
      String name, Class<T> type, Function<ServerProbe, String> ask, Function<String, T> read) {
    String packed = text(name, source -> FactTables.pack(ask.apply(source)));
    return type.cast(
        UNPACKED
            .asMap()
            .computeIfAbsent(List.of(name, packed), key -> read.apply(FactTables.unpack(packed))));
  }
}
