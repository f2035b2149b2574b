package dev.sluice.redis;

import dev.sluice.core.pipeline.Sink;
import dev.sluice.store.Endpoint;

/**
 * What an entry that writes Redis has beyond its pattern.
 *
 * @param json whether a row is JSON text, and not a hash
 */
public record RedisOptions(Endpoint endpoint, boolean json) {
  static RedisOptions of(Sink sink) {
    return sink.settings(RedisOptions.class);
  }
}
