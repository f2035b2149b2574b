package dev.sluice.topology;

import static java.util.Objects.requireNonNull;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.KafkaAccess;
import dev.sluice.core.pipeline.MaskKey;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.Setting;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the spout and the bolts need to know. It is stored in Storm, which logs and serves it, so it
 * holds no secret.
 */
public sealed interface Wiring extends Serializable {
  /** Kafka settings whose values are secrets, as opposed to names of files and the like. */
  Pattern SECRET =
      Pattern.compile(
          "(?i).*(password|secret|jaas\\.config|keystore\\.key|token|user\\.info|credentials?)");

  Settings settings();

  /** Absent if the file gives none, or this worker lacks its variable. */
  @Nullable MaskKey maskKey();

  /**
   * The settings themselves. A secret in them is only the name of a worker's environment variable.
   *
   * @param pipeline the pipeline's name
   * @param target the target server
   * @param kafka the cluster that holds the lanes
   */
  record Settings(String pipeline, Account target, KafkaAccess kafka) implements Serializable {}

  /** For a topology on a cluster. */
  record Fixed(Settings settings, @Nullable MaskKey key) implements Wiring {
    @Override
    public @Nullable MaskKey maskKey() {
      return key != null && System.getenv().keySet().containsAll(key.setting().variables())
          ? key
          : null;
    }
  }

  /** A ticket for settings that stay in this process, for a worker in this process. */
  record InProcess(String ticket) implements Wiring {
    private record Held(Settings settings, Supplier<Pipeline> lineup) {}

    private static final Map<String, Held> HELD = new ConcurrentHashMap<>();

    @Override
    public Settings settings() {
      return requireNonNull(HELD.get(ticket)).settings;
    }

    @Override
    public @Nullable MaskKey maskKey() {
      return requireNonNull(HELD.get(ticket)).lineup.get().maskKey();
    }
  }

  static Wiring inProcess(Supplier<Pipeline> lineup, KafkaAccess kafka) {
    Pipeline pipeline = lineup.get();
    InProcess.HELD.put(
        pipeline.name(),
        new InProcess.Held(new Settings(pipeline.name(), pipeline.target(), kafka), lineup));
    return new InProcess(pipeline.name());
  }

  /** Refuses a file that spells out a secret which workers need. */
  static Wiring forCluster(Pipeline pipeline) {
    KafkaAccess kafka = pipeline.kafka();
    if (kafka == null) {
      throw new Refusal(
          "The file names no Kafka, and a cluster cannot reach an embedded one.",
          "Add kafka: {bootstrap-servers: HOST:PORT}.");
    }
    List<Problem> problems = new ArrayList<>();
    requireByName(
        "The target's password", pipeline.target().password(), pipeline.target().line(), problems);
    if (pipeline.target().url().written().matches("(?i).*password=(?!\\$\\{).*")) {
      problems.add(spelledOut("A password in the target's url", pipeline.target().line()));
    }
    kafka
        .properties()
        .forEach(
            (name, value) -> {
              if (SECRET.matcher(name).matches()) {
                requireByName("The Kafka property " + name, value, kafka.line(), problems);
              }
            });
    MaskKey maskKey = pipeline.maskKey();
    if (maskKey != null) {
      requireByName("The mask-key", maskKey.setting(), 0, problems);
    }
    if (!problems.isEmpty()) {
      throw new Refusal(problems);
    }
    return new Fixed(new Settings(pipeline.name(), pipeline.target(), kafka), maskKey);
  }

  private static void requireByName(String what, Setting secret, int line, List<Problem> problems) {
    String written = secret.written();
    boolean literalJaasPassword =
        written.matches("(?is).*(password|secret)\\s*=\\s*+[\"']?+(?!\\$\\{).*");
    if (literalJaasPassword
        || (!written.isEmpty()
            && secret.variables().isEmpty()
            && !written.contains("LoginModule"))) {
      problems.add(spelledOut(what, line));
    }
  }

  private static Problem spelledOut(String what, int line) {
    return new Problem(
        line,
        what + " is spelled out, and Storm would store it where others can read it.",
        "Write it as \"${NAME}\", and set NAME in each supervisor's environment.");
  }
}
