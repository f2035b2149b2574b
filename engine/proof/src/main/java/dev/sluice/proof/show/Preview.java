package dev.sluice.proof.show;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Plan;
import dev.sluice.database.store.Servers;
import dev.sluice.planning.Proposal;
import dev.sluice.proof.compare.Comparison;
import dev.sluice.proof.compare.Difference;
import dev.sluice.proof.compare.Throttle;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What a table's rules would do to today's data.
 *
 * @param source the source table
 * @param target the target table
 * @param rows how many rows the source has
 * @param kept how many the rules keep
 * @param dropped how many each rule drops, a row counting for the first rule that drops it
 * @param refused how many a rule fails on, or would not fit the target unchanged
 * @param gain how many rows the target would gain
 * @param lose how many it would lose
 * @param change how many of its rows would change
 * @param statements the DDL that a start would run on the target
 * @param samples a few rows before and after
 */
public record Preview(
    String source,
    String target,
    long rows,
    long kept,
    Map<String, Long> dropped,
    long refused,
    long gain,
    long lose,
    long change,
    List<String> statements,
    List<Sample> samples) {
  private static final int SAMPLES_OF_A_KIND = 3;

  /**
   * One row.
   *
   * @param what happens to it
   * @param before the source's row, or for a loss or a change the target's
   * @param after the clean row, or no columns if there is none
   */
  public record Sample(String what, Map<String, String> before, Map<String, String> after) {
    static String describe(Outcome outcome) {
      if (outcome instanceof Outcome.Rejected reject) {
        return "refused (" + reject.show() + ")";
      }
      return outcome instanceof Outcome.Dropped drop ? "dropped by " + drop.rule() : "kept";
    }
  }

  /** Reads both tables, and writes nothing. */
  public static Preview of(Proposal proposal, Servers servers, LongConsumer progress)
      throws InterruptedException {
    Plan plan = proposal.plan();
    Scan scan = new Scan(plan, progress);
    Tally tally = scan.tally;
    long rows = new Comparison(plan, proposal.present(), servers).scan(scan, Throttle.DEFAULT);
    return new Preview(
        plan.source().name().toString(),
        plan.name(),
        rows,
        tally.kept,
        tally.dropped,
        tally.refused,
        scan.differences.count(Difference.Kind.MISSING),
        scan.differences.count(Difference.Kind.EXTRA),
        scan.differences.count(Difference.Kind.DIFFERENT),
        proposal.statements(),
        tally.samples);
  }

  private static final class Scan implements Comparison.Observer {
    private final Plan plan;
    private final LongConsumer progress;
    private final Tally tally;
    private final Multiset<Difference.Kind> differences =
        EnumMultiset.create(Difference.Kind.class);

    Scan(Plan plan, LongConsumer progress) {
      this.plan = plan;
      this.progress = progress;
      this.tally = new Tally(plan, SAMPLES_OF_A_KIND, SAMPLES_OF_A_KIND, this::after);
    }

    @Override
    public void cleaned(@Nullable Object[] row, Outcome outcome) {
      tally.add(row, outcome);
    }

    @Override
    public void found(List<Difference> found) {
      for (Difference difference : found) {
        @Nullable Object[] actual = difference.actual();
        if (differences.add(difference.kind(), 1) < SAMPLES_OF_A_KIND && actual != null) {
          tally.samples.add(
              new Sample(
                  difference.kind() == Difference.Kind.EXTRA
                      ? "leaves the target"
                      : "changes in the target",
                  ShownRows.target(plan, actual),
                  after(difference.expected())));
        }
      }
    }

    @Override
    public void progress(long rows) {
      progress.accept(rows);
    }

    private Map<String, String> after(Outcome outcome) {
      return outcome instanceof Outcome.Kept row ? ShownRows.target(plan, row.row()) : Map.of();
    }
  }
}
