package dev.sluice.proof.show;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.plan.Plan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Counts what the rules make of rows, and keeps a few samples of each outcome. */
final class Tally {

  final Map<String, Long> dropped = new LinkedHashMap<>();
  final List<Preview.Sample> samples = new ArrayList<>();
  long rows;
  long kept;
  long refused;

  private final Plan plan;
  private final int keptSamples;
  private final int otherSamples;
  private final Function<Outcome, Map<String, String>> shown;
  private final Multiset<String> outcomes = HashMultiset.create();

  /**
   * Takes how many rows to sample of the kept ones and of each other outcome, and how to show what
   * a row becomes.
   */
  Tally(
      Plan plan, int keptSamples, int otherSamples, Function<Outcome, Map<String, String>> shown) {
    this.plan = plan;
    this.keptSamples = keptSamples;
    this.otherSamples = otherSamples;
    this.shown = shown;
    if (plan.rules().mode() != RuleSet.Mode.DROPPED) {
      plan.rules().keep().forEach(rule -> dropped.put(rule.name(), 0L));
    }
  }

  void add(@Nullable Object[] row, Outcome outcome) {
    rows++;
    if (outcome instanceof Outcome.Dropped drop && drop.rule().isEmpty()) {
      return;
    }
    if (outcome instanceof Outcome.Kept) {
      kept++;
    } else if (outcome instanceof Outcome.Dropped drop) {
      dropped.merge(drop.rule(), 1L, Long::sum);
    } else {
      refused++;
    }
    String what = Preview.Sample.describe(outcome);
    int wanted = outcome instanceof Outcome.Kept ? keptSamples : otherSamples;
    if (outcomes.count(what) < wanted) {
      outcomes.add(what);
      samples.add(new Preview.Sample(what, ShownRows.source(plan, row), shown.apply(outcome)));
    }
  }
}
