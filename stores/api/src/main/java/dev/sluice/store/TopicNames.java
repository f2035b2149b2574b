package dev.sluice.store;

import java.util.Optional;

/** Checks the name of a user's topic, which an entry may read or write. */
public final class TopicNames {
  private TopicNames() {}

  public static Optional<String> check(Written.Keys file, Written value, String topic) {
    if (!topic.matches("[A-Za-z0-9._-]{1,249}") || topic.startsWith("sluice.")) {
      return value.refuse(
          value.name() + " does not name a topic of yours.",
          "Write kafka:TOPIC with A to Z, a to z, digits, ., _ and -. Topics that start with sluice. are Sluice's own.");
    }
    return file.optional("kafka").isPresent()
        ? Optional.of(topic)
        : value.refuse(
            value.name() + " names a topic, and the file names no Kafka that others can reach.",
            "Add kafka: {bootstrap-servers: HOST:PORT}.");
  }
}
