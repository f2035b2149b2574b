package dev.sluice.proof.show;

import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.Key;
import dev.sluice.database.KeyedRows;
import dev.sluice.database.Session;
import dev.sluice.database.TableReader;
import dev.sluice.planning.cleaning.Cleaner;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What some rules make of a table's first rows. Unlike a {@link Preview} it is quick on any table.
 *
 * @param rows how many source rows were tried
 * @param whole whether those are all that the table has
 * @param kept how many the rules keep
 * @param dropped how many each rule drops
 * @param refused how many a rule fails on, or would not fit the target
 * @param samples the first rows of each outcome, in key order
 */
public record Trial(
    long rows,
    boolean whole,
    long kept,
    Map<String, Long> dropped,
    long refused,
    List<Preview.Sample> samples) {
  private static final int MOST_ROWS = 1_000;
  private static final Duration MOST_TIME = Duration.ofSeconds(2);
  private static final int KEPT_SAMPLES = 5;
  private static final int SAMPLES_OF_A_KIND = 2;

  public static Trial of(Cleaner cleaner, Session source) {
    Instant deadline = Instant.now().plus(MOST_TIME);
    TableReader reader = TableReader.ofSource(source, cleaner.plan());
    Tally tally =
        new Tally(
            cleaner.plan(), KEPT_SAMPLES, SAMPLES_OF_A_KIND, outcome -> after(outcome, cleaner));
    if (cleaner.plan().keyless()) {
      reader.scan(MOST_ROWS, row -> tally.add(row, cleaner.clean(row)));
      return of(tally, tally.rows < MOST_ROWS);
    }
    Key after = null;
    do {
      reader.limitChunks(MOST_ROWS - (int) tally.rows);
      KeyedRows.Chunk chunk = reader.chunk(after, null);
      for (@Nullable Object[] row : chunk.rows()) {
        tally.add(row, cleaner.clean(row));
        if (Instant.now().isAfter(deadline)) {
          return of(tally, false);
        }
      }
      after = chunk.continueAfter();
    } while (after != null && tally.rows < MOST_ROWS);
    return of(tally, after == null);
  }

  private static Trial of(Tally tally, boolean whole) {
    return new Trial(
        (int) tally.rows, whole, tally.kept, tally.dropped, tally.refused, tally.samples);
  }

  /** A draft may keep a row that the target never has, so nothing made of a secret is shown. */
  private static Map<String, String> after(Outcome outcome, Cleaner cleaner) {
    Plan plan = cleaner.plan();
    if (!(outcome instanceof Outcome.Kept clean)) {
      return Map.of();
    }
    Map<String, String> shown = ShownRows.clean(plan, clean.row());
    for (Cleaner.Rule rule : cleaner.setRules()) {
      // A draft that sets a masked column could learn the mask of any value.
      if (ShownRows.readsConcealed(plan, rule.expression()) || plan.rules().conceals(rule.name())) {
        plan.outputOf(rule.name()).ifPresent(output -> shown.put(output.name(), ShownRows.UNSHOWN));
      }
    }
    return shown;
  }
}
