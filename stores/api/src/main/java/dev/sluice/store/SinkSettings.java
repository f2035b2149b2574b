package dev.sluice.store;

import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.schema.TableName;
import java.util.Map;
import java.util.Optional;

/** Reads the entries of one file that write to one kind of store. */
public interface SinkSettings {
  /**
   * Empty after a problem was recorded.
   *
   * @param name what follows the colon under {@code to}
   */
  Optional<Sink> sink(Written.Keys entry, Written to, String name, TableName source);

  /** The {@code set} rules that the store adds to an entry, by their lines in the file. */
  default Map<RuleSet.Rule, Integer> addedRules(Written.Keys entry) {
    return Map.of();
  }
}
