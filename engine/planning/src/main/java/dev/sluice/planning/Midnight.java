package dev.sluice.planning;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.rules.DayEdge;
import dev.sluice.rules.compile.RuleCompiler;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the rows that a rule with CURDATE() may treat differently on another day. */
public final class Midnight {
  /** The rows whose column lies in some whole days, by the source's clock. */
  public record Span(Column column, LocalDate first, LocalDate last) {}

  private Midnight() {}

  /**
   * For two plans with the same rules. Empty if any row may be affected, or no index finds those
   * that are.
   */
  public static Optional<List<Span>> crossed(Plan from, Plan to) {
    List<Span> spans = new ArrayList<>();
    for (RuleSet.Rule rule : Iterables.concat(to.rules().keep(), to.rules().set())) {
      List<DayEdge> before =
          RuleCompiler.knowing(from.facts()).dayEdges(rule.sql(), to.carried()).orElse(null);
      List<DayEdge> after =
          RuleCompiler.knowing(to.facts()).dayEdges(rule.sql(), to.carried()).orElse(null);
      if (before == null || after == null) {
        return Optional.empty();
      }
      for (int i = 0; i < after.size(); i++) {
        Column column = to.carried().get(after.get(i).column());
        if (to.source().indexes().stream()
            .noneMatch(index -> index.ordered() && index.columns().indexOf(column.name()) == 0)) {
          return Optional.empty();
        }
        LocalDate one = before.get(i).day();
        LocalDate other = after.get(i).day();
        spans.add(new Span(column, Comparators.min(one, other), Comparators.max(one, other)));
      }
    }
    return Optional.of(spans);
  }
}
