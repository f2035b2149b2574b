package dev.sluice.proof.verify;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.report.TableReport;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.store.Servers;
import dev.sluice.planning.Planner;
import dev.sluice.planning.Proposal;
import dev.sluice.proof.compare.Difference;
import dev.sluice.proof.compare.Finding;
import dev.sluice.proof.compare.Standstill;
import dev.sluice.proof.compare.Throttle;
import dev.sluice.store.Stores;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Verifies a pipeline's tables, with the bridge's help if one is running. */
public final class Verifier {
  private static final Logger LOG = LoggerFactory.getLogger(Verifier.class);

  private final Pipeline pipeline;
  private final Servers servers;
  private final Planner planner;
  private final BridgeLine bridge;
  private final boolean repair;
  private final Throttle throttle;

  public Verifier(Pipeline pipeline, Servers servers, boolean repair, Throttle throttle) {
    this.pipeline = pipeline;
    this.servers = servers;
    this.planner = new Planner(pipeline, servers.source(), servers.store());
    this.bridge = new BridgeLine(pipeline.name(), servers.store());
    this.repair = repair;
    this.throttle = throttle;
  }

  /**
   * The verdict is recorded, if it is about the plan that the table was last written under.
   *
   * @param limit the most keys of each kind that the report names
   */
  public VerifyReport report(TableEntry entry, Consumer<String> progress, int limit)
      throws InterruptedException {
    List<Finding> findings = new ArrayList<>();
    Multiset<Difference.Kind> seen = EnumMultiset.create(Difference.Kind.class);
    Verdict verdict;
    try {
      verdict =
          verify(
              entry,
              progress,
              finding -> {
                if (seen.add(finding.kind(), 1) < limit) {
                  findings.add(finding);
                }
              });
    } catch (RuntimeException e) {
      if (e instanceof DatabaseException failure && failure.connectionLost()) {
        throw e;
      }
      LOG.debug("A comparison failed", e);
      verdict = new Verdict(entry.name(), 0, Map.of(), 0, whyFailed(e), "", true);
    }
    return VerifyReport.of(verdict, findings);
  }

  /** The failure's own text may quote a value. */
  private static String whyFailed(RuntimeException failure) {
    String cause =
        failure instanceof DatabaseException e
            ? "error " + e.id()
            : failure.getClass().getSimpleName();
    return "The tables could not be compared ("
        + cause
        + "), as when one is altered meanwhile. Run verify again; SLUICE_LOG=debug shows more.";
  }

  private Verdict verify(TableEntry entry, Consumer<String> progress, Consumer<Finding> found)
      throws InterruptedException {
    if (entry.isView()) {
      return new ViewVerification(pipeline, entry, servers.store(), progress).run(repair, found);
    }
    Optional<TableReport> table;
    Proposal proposal;
    try {
      Optional<String> incomparable = planner.whyIncomparable(entry);
      if (incomparable.isPresent()) {
        return new Verdict(entry.name(), 0, Map.of(), 0, "", incomparable.get(), false);
      }
      table = bridge.running() ? bridge.awaitCalm(entry.name(), progress) : Optional.empty();
      proposal = planner.propose(entry);
    } catch (BridgeLine.Unanswered | Refusal e) {
      return new Verdict(entry.name(), 0, Map.of(), 0, String.valueOf(e.getMessage()), "", true);
    }
    Plan previous = proposal.previous();
    Optional<String> standstill = Standstill.of(table, proposal, servers.store());
    Plan held = Stores.holdsRows(entry.sink()) ? mirrorPlan(proposal) : null;
    StringJoiner note = new StringJoiner(" ");
    standstill.ifPresent(note::add);
    if (repair && standstill.isPresent()) {
      note.add("Nothing was changed: only a table that runs under this file's rules is repaired.");
    }
    if (entry.sink() != null && held == null) {
      note.add("This compares what was sent to " + entry.sink() + ", not what it holds.");
    }
    boolean followed = standstill.isEmpty();
    Verdict verdict =
        new Verification(proposal, servers, followed ? bridge : null, repair, progress, found)
            .run(entry, throttle, note.toString());
    if (held != null && verdict.undecided().isEmpty()) {
      SinkVerification sink =
          new SinkVerification(
              pipeline, held, servers.store(), repair && followed, throttle, progress, found);
      verdict = verdict.and(sink.run(requireNonNull(entry.sink())));
    }
    if (verdict.right() && proposal.present() != null && !proposal.statements().isEmpty()) {
      // A column that the source has dropped is in no comparison.
      return verdict.undecidedAs(
          "Its rows agree, but the target has yet to be altered: "
              + String.join("; ", proposal.statements())
              + ".");
    }
    if (verdict.isDecided() && previous != null && previous.id().equals(proposal.plan().id())) {
      servers.store().recordVerdict(verdict.target(), verdict.differences() - verdict.repaired());
    }
    return verdict;
  }

  /** The plan that the mirror was written under, unless there is no mirror yet. */
  private static @Nullable Plan mirrorPlan(Proposal proposal) {
    Plan previous = proposal.previous();
    TableSchema mirror = proposal.present();
    return previous != null && mirror != null && previous.target().name().equals(mirror.name())
        ? previous
        : null;
  }
}
