package dev.sluice.core.pipeline;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a running entry came from the file's entries.
 *
 * @param patterns the pattern entries whose rules it has taken
 * @param own the rules of its own entry; absent if only patterns name it
 * @param droppedFrom the name of the entry whose dropped rows it holds, if it does
 * @param forViews whether it fills a private table for views
 */
public record Descent(
    List<TableEntry> patterns,
    @Nullable RuleSet own,
    @Nullable String droppedFrom,
    boolean forViews) {
  /** Of an entry as it stands in the file. */
  public static Descent of(RuleSet own) {
    return new Descent(List.of(), own, null, false);
  }

  /** The rules that must fit the table. A pattern's rules apply only where they do. */
  public RuleSet binding() {
    return own == null ? RuleSet.NONE : own;
  }
}
