package dev.sluice.proof.verify;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.ValueJson;
import dev.sluice.database.TableReader;
import dev.sluice.database.store.Servers;
import dev.sluice.database.store.Store;
import dev.sluice.planning.Proposal;
import dev.sluice.planning.cleaning.Cleaner;
import dev.sluice.proof.compare.Buckets;
import dev.sluice.proof.compare.Comparison;
import dev.sluice.proof.compare.Difference;
import dev.sluice.proof.compare.Finding;
import dev.sluice.proof.compare.PacedScan;
import dev.sluice.proof.compare.Refusals;
import dev.sluice.proof.compare.Strays;
import dev.sluice.proof.compare.Throttle;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of {@code verify} on one table: a scan for suspects, and then a ruling on each. */
final class Verification implements Comparison.Observer {
  private static final int SUSPECTS_AT_ONCE = 5_000;
  private static final long SUSPECT_BYTES = 8 << 20;
  private static final int ATTEMPTS = 20;

  private final Plan plan;
  private final Servers servers;
  private final Proposal proposal;
  private final Supplier<Comparison> comparison;
  private final @Nullable BridgeLine bridge;
  private final boolean repair;
  private final Consumer<String> progress;
  private final Consumer<Finding> found;
  private final long estimate;
  private final boolean targetFits;
  private final List<Key> suspects = new ArrayList<>();
  private final Map<Difference.Kind, Long> counts = new EnumMap<>(Difference.Kind.class);
  private long suspectBytes;
  private long rows;
  private long repaired;

  /** Without a bridge nothing is in flight, and a second look at a suspect is enough. */
  Verification(
      Proposal proposal,
      Servers servers,
      @Nullable BridgeLine bridge,
      boolean repair,
      Consumer<String> progress,
      Consumer<Finding> found) {
    this.plan = proposal.plan();
    this.servers = servers;
    this.proposal = proposal;
    this.comparison =
        Suppliers.memoize(
            () -> Comparison.byChecksums(proposal.cleaner(), proposal.present(), servers));
    this.targetFits = proposal.statements().isEmpty();
    this.bridge = bridge;
    this.repair = repair;
    this.progress = progress;
    this.found = found;
    this.estimate = TableReader.estimateRows(servers.source(), plan.source().name());
  }

  Verdict run(TableEntry entry, Throttle throttle, String note) throws InterruptedException {
    String undecided = "";
    try {
      if (plan.keyless()) {
        return compareWhole(throttle, note);
      }
      comparison.get().scan(this, throttle);
      rule();
      if (targetFits) {
        ruleOnStrays(new Strays(entry, plan, servers.store()));
      }
    } catch (BridgeLine.Unanswered e) {
      undecided = String.valueOf(e.getMessage());
    }
    return new Verdict(plan.name(), rows, counts, repaired, undecided, note, true);
  }

  @Override
  public void found(List<Difference> differences) throws InterruptedException {
    for (Difference difference : differences) {
      suspects.add(difference.key());
      suspectBytes += difference.bytes();
      if (suspects.size() == SUSPECTS_AT_ONCE || suspectBytes > SUSPECT_BYTES) {
        rule();
      }
    }
  }

  @Override
  public boolean hearsDisputes() {
    return true;
  }

  @Override
  public void disputed(Finding finding) {
    counts.merge(finding.kind(), 1L, Long::sum);
    found.accept(finding);
  }

  @Override
  public void progress(long compared) {
    rows = compared;
    progress.accept(Throttle.progress(rows, estimate));
  }

  private void rule() throws InterruptedException {
    if (suspects.isEmpty()) {
      return;
    }
    List<Finding> findings =
        bridge != null
            ? ask(bridge)
            : Refusals.mark(
                    comparison.get().differences(comparison.get().expected(suspects)),
                    plan,
                    servers.store())
                .stream()
                .map(difference -> Finding.of(difference, plan))
                .toList();
    suspects.clear();
    suspectBytes = 0;
    for (Finding finding : findings) {
      counts.merge(finding.kind(), 1L, Long::sum);
      found.accept(finding);
    }
  }

  /** No change is ever in flight to such a row, so each is extra. */
  private void ruleOnStrays(Strays strays) throws InterruptedException {
    long extra =
        strays.visit(
            (theirs, keys) ->
                keys.forEach(
                    key ->
                        found.accept(
                            new Finding(
                                Difference.Kind.EXTRA,
                                key.show(plan.keyColumns()),
                                List.of(),
                                "of no shard: " + requireNonNull(theirs.shard()).marks()))));
    counts.merge(Difference.Kind.EXTRA, extra, Long::sum);
    if (extra > 0
        && repair
        && bridge != null
        && bridge.ask(new Question(plan.name(), plan.id(), Question.NO_KEYS, true)).decided()) {
      repaired += extra - strays.visit((theirs, keys) -> {});
    }
  }

  /** Only the bridge can compare such a table while it is written. */
  private Verdict compareWhole(Throttle throttle, String note) throws InterruptedException {
    Buckets.Figures figures;
    if (bridge == null) {
      Cleaner cleaner = proposal.cleaner();
      Buckets expected = new Buckets(plan);
      new PacedScan(TableReader.ofSource(servers.source(), plan), throttle)
          .run(row -> expected.add(cleaner.clean(row)), this::progress);
      Store store = servers.store();
      figures =
          expected
              .against(
                  Buckets.ofTarget(store.session(), plan, proposal.present())
                      .excusedBy(store.hasSchema() ? store.rejects().all(plan.name()) : List.of()))
              .figures();
    } else {
      Answer answer = decide(bridge, Question.NO_KEYS);
      figures = requireNonNull(answer.whole());
      repaired = Math.max(0, figures.wrong() - answer.unmended());
    }
    return new Verdict(
        plan.name(),
        figures.rows(),
        Map.of(
            Difference.Kind.MISSING,
            figures.missing(),
            Difference.Kind.EXTRA,
            figures.extra(),
            Difference.Kind.DIFFERENT,
            figures.different(),
            Difference.Kind.REFUSED,
            figures.refused()),
        repaired,
        "",
        figures.wrong() > repaired
            ? (note
                    + " The table has no key, so its wrong rows cannot be named, and there may be more.")
                .strip()
            : note,
        true);
  }

  private List<Finding> ask(BridgeLine line) throws InterruptedException {
    Answer answer = decide(line, ValueJson.writeKeys(suspects));
    if (repair) {
      repaired +=
          answer.findings().stream()
                  .filter(finding -> finding.kind() != Difference.Kind.REFUSED)
                  .count()
              - answer.unmended();
    }
    return answer.findings();
  }

  private Answer decide(BridgeLine line, String keys) throws InterruptedException {
    Question question = new Question(plan.name(), plan.id(), keys, repair);
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Answer answer = line.ask(question);
      if (answer.decided()) {
        return answer;
      }
      line.awaitCalm(plan.name(), progress);
    }
    throw new BridgeLine.Unanswered(
        "The table kept changing in ways that the binlog does not show, or its columns changed. Run verify again.");
  }
}
