package dev.sluice.core.pipeline;

import java.util.List;

/** How to reach a Canal that runs in another process. */
public sealed interface CanalAccess {
  /** Where the pipeline file gives it. */
  int line();

  /**
   * A Canal server.
   *
   * @param address {@code host:port}
   * @param destination the name of its instance
   * @param user empty where the server asks for none
   * @param password empty where the server asks for none
   */
  record Server(Setting address, String destination, Setting user, Setting password, int line)
      implements CanalAccess {}

  /**
   * The topics that a Canal in Kafka mode writes.
   *
   * @param names one or more
   * @param kafka the cluster that holds them
   */
  record Topics(List<String> names, KafkaAccess kafka, int line) implements CanalAccess {}
}
