package dev.sluice.core.plan;

import java.util.Map;

/**
 * A shard's part of a target that it shares. Its plan reads and deletes no other rows.
 *
 * @param marks the target's columns that tell the shard's rows, with their values; outside the key,
 *     an empty one stands for NULL
 * @param inKey whether those columns are part of the target's key; if not, a key can move between
 *     shards
 */
public record Shard(Map<String, String> marks, boolean inKey) {
  /** The invisible column that marks rows whose key does not tell their shard. */
  public static final String COLUMN = "_shard";
}
