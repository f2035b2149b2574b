package dev.sluice.core.pipeline;

import java.time.Duration;

/**
 * How much Kafka keeps of the records that the target has applied.
 *
 * @param time the longest that one stays
 * @param bytes the most that they take, in all lanes together
 */
public record Retention(Duration time, long bytes) {
  public static final Retention DEFAULT = new Retention(Duration.ofHours(1), 256L << 20);

  public Retention atMost(long mostBytes) {
    return new Retention(time, Math.min(bytes, mostBytes));
  }
}
