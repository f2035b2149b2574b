package dev.sluice.web.api;

import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.RuleSet.Rule;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Counters;
import dev.sluice.core.plan.Shard;
import dev.sluice.store.Stores;
import java.util.List;
import java.util.stream.Stream;

/**
 * The set rules, and so the columns, that Sluice adds to an entry for its own use: a shard's mark
 * and a store's counters. Nobody wrote them under {@code set}, so they are not shown or edited
 * there.
 */
public record Bookkeeping(TableEntry entry) {
  public boolean owns(String column) {
    boolean marked = entry.origin() instanceof Origin.Shards shards && shards.uniqueKeys();
    return (marked && column.equalsIgnoreCase(Shard.COLUMN))
        || (Stores.holdsRows(entry.sink()) && Counters.isCounter(column));
  }

  /** The entry's rules as its file has them, with those of its patterns. */
  public RuleSet writtenRules() {
    return written(entry.rules());
  }

  /** The rules of its own entry in the file, if it has one. */
  public RuleSet ownRules() {
    return written(entry.descent().binding());
  }

  private RuleSet written(RuleSet rules) {
    List<Rule> set = rules.set().stream().filter(rule -> !owns(rule.name())).toList();
    return rules.withExpressions(rules.keep(), set);
  }

  /** The given set rules, followed by those that Sluice adds to the entry. */
  public List<Rule> addedTo(List<Rule> set) {
    Stream<Rule> own = entry.descent().binding().set().stream().filter(rule -> owns(rule.name()));
    return Stream.concat(set.stream(), own).toList();
  }
}
