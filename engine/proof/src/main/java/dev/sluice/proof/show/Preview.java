package dev.sluice.proof.show;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.database.TableReader;
import dev.sluice.database.store.Servers;
import dev.sluice.planning.Proposal;
import dev.sluice.planning.cleaning.Cleaner;
import dev.sluice.planning.shaping.MarkedRows;
import dev.sluice.proof.compare.Buckets;
import dev.sluice.proof.compare.Comparison;
import dev.sluice.proof.compare.Difference;
import dev.sluice.proof.compare.PacedScan;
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
 * @param emptied the columns in which the rows that are marked as deleted would lose their values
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
    List<String> emptied,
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
    Cleaner cleaner = proposal.cleaner();
    Buckets.Figures figures;
    if (plan.keyless()) {
      Buckets expected = new Buckets(plan);
      new PacedScan(TableReader.ofSource(servers.source(), plan), Throttle.DEFAULT)
          .run(
              row -> {
                Outcome outcome = cleaner.clean(row);
                tally.add(row, outcome);
                expected.add(outcome);
              },
              progress);
      figures =
          expected
              .against(Buckets.ofTarget(servers.store().session(), plan, proposal.present()))
              .figures();
    } else {
      long rows = new Comparison(cleaner, proposal.present(), servers).scan(scan, Throttle.DEFAULT);
      figures =
          new Buckets.Figures(
              rows,
              scan.differences.count(Difference.Kind.MISSING),
              scan.differences.count(Difference.Kind.EXTRA),
              scan.differences.count(Difference.Kind.DIFFERENT),
              tally.refused);
    }
    return new Preview(
        plan.source().name().toString(),
        plan.name(),
        figures.rows(),
        tally.kept,
        tally.dropped,
        tally.refused,
        figures.missing(),
        figures.extra(),
        figures.different(),
        proposal.statements(),
        MarkedRows.outdated(proposal.previous(), plan).stream().map(Output::name).toList(),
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
                  ShownRows.held(plan, actual, difference.expected()),
                  after(difference.expected())));
        }
      }
    }

    @Override
    public void progress(long rows) {
      progress.accept(rows);
    }

    private Map<String, String> after(Outcome outcome) {
      return outcome instanceof Outcome.Kept row ? ShownRows.clean(plan, row.row()) : Map.of();
    }
  }
}
