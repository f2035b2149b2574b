package dev.sluice.planning;

import dev.sluice.core.format.StoredJson;
import dev.sluice.core.pipeline.CanalAccess;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Admission;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.SeenDdl;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Catalog;
import dev.sluice.database.Session;
import dev.sluice.database.store.Store;
import dev.sluice.database.write.TargetRows;
import dev.sluice.planning.admission.Gatekeeper;
import dev.sluice.planning.admission.Notices;
import dev.sluice.planning.draft.DialectFit;
import dev.sluice.planning.draft.Draft;
import dev.sluice.planning.draft.Drafter;
import dev.sluice.planning.draft.Tailor;
import dev.sluice.planning.ownership.Ownership;
import dev.sluice.planning.shaping.Concession;
import dev.sluice.planning.shaping.MarkedRows;
import dev.sluice.planning.shaping.NewTarget;
import dev.sluice.planning.shaping.Outputs;
import dev.sluice.planning.shaping.Shaping;
import dev.sluice.planning.shaping.TargetChange;
import dev.sluice.planning.shaping.TargetTable;
import dev.sluice.planning.source.SourceTable;
import dev.sluice.rules.compile.RuleCompiler;
import dev.sluice.store.Layout;
import dev.sluice.store.Stores;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes plans from the schemas as they are now. Not thread-safe. */
public final class Planner {
  private static final Logger LOG = LoggerFactory.getLogger(Planner.class);
  private static final int MOST_ROUNDS = 10;

  private final Supplier<Pipeline> lineup;
  private final String pipeline;
  private final Ownership ownership;
  private final boolean feedGivesKeysOnly;
  private final Session source;
  private final Store store;
  private final RuleCompiler compilers;

  public Planner(Pipeline pipeline, Session source, Store store) {
    this(() -> pipeline, source, store);
  }

  /** For a pipeline whose entries change while it runs. */
  public Planner(Supplier<Pipeline> lineup, Session source, Store store) {
    Pipeline pipeline = lineup.get();
    this.lineup = lineup;
    this.pipeline = pipeline.name();
    this.ownership = new Ownership(pipeline.name(), store);
    this.feedGivesKeysOnly = pipeline.canal() instanceof CanalAccess.Topics;
    this.source = source;
    this.store = store;
    this.compilers = RuleCompiler.asking(Session.probe(pipeline.source()));
  }

  /** The plan that an entry's target was last shaped for: its own, or for a new shard another's. */
  public Optional<Plan> previous(TableEntry entry) {
    if (!store.hasSchema()) {
      return Optional.empty();
    }
    return store
        .targetStates()
        .plan(entry.name())
        .or(
            () ->
                entry.origin() instanceof Origin.Shards
                    ? store.targetStates().shardPlans(entry, 1).stream().findFirst()
                    : Optional.empty());
  }

  /**
   * An entry's source as it is now.
   *
   * @throws Refusal if it cannot be followed
   */
  public SourceTable read(TableEntry entry) {
    return SourceTable.read(source, entry);
  }

  /** Which of its source's columns an entry would take now. Writes nothing. */
  public Admission admission(TableEntry entry) {
    SourceTable table = read(entry);
    Plan previous = previous(entry).orElse(null);
    return gatekeeper()
        .decide(tailor(table.schema()).fit(entry, previous), table, SeenDdl.UNKNOWN, previous);
  }

  /** Tells which rules apply to a table. */
  public Tailor tailor(TableSchema table) {
    return new Tailor(compilers, table);
  }

  private Gatekeeper gatekeeper() {
    return new Gatekeeper(lineup.get(), source, store);
  }

  /**
   * Writes nothing.
   *
   * @throws Refusal with every problem of this entry
   */
  public Proposal propose(TableEntry entry) {
    return propose(entry, read(entry), SeenDdl.UNKNOWN);
  }

  /** As {@link #propose(TableEntry)}, for a source that has been read. */
  public Proposal propose(TableEntry written, SourceTable table, SeenDdl ddl) {
    Plan previous = previous(written).orElse(null);
    TableEntry entry = tailor(table.schema()).fit(written, previous);
    Admission admission = gatekeeper().decide(entry, table, ddl, previous);
    return fit(entry, draft(entry, table, admission, previous), ddl, Set.of(), admission, previous)
        .proposal;
  }

  private Draft draft(
      TableEntry entry, SourceTable table, Admission admission, @Nullable Plan previous) {
    boolean wasKeyless = previous != null && previous.keyless();
    boolean hasTarget =
        previous != null
            && (wasKeyless == table.schema().keys().isEmpty()
                || new Catalog(store.session()).table(entry.to()).isPresent());
    Draft draft =
        new Drafter(entry, table.schema(), compilers.fresh(), admission, previous)
            .draft(table.parents(), lineup.get().maskKey(), hasTarget);
    if (draft.keySize() == 0 && feedGivesKeysOnly) {
      throw new Refusal(
          entry.problem(
              "from",
              entry.from() + " has no key, and only keys are taken from Canal's topics.",
              "Give it a key, or let this pipeline read the binlog itself."));
    }
    return new DialectFit(store.session().dialect(), compilers.fresh()).fit(draft, entry);
  }

  private record Fitted(Proposal proposal, TargetChange change) {}

  private Fitted fit(
      TableEntry entry,
      Draft draft,
      SeenDdl ddl,
      Set<Concession> concessions,
      Admission admission,
      @Nullable Plan previous) {
    TableSchema present = new Catalog(store.session()).table(entry.to()).orElse(null);
    TargetChange change =
        draft.storedKey().isEmpty()
            ? NewTarget.imagine(draft, entry.to())
            : new TargetTable(store, entry, present, previous)
                .fit(draft, ddl, concessions, ownership.comment(entry.to()));
    List<Output> outputs = Outputs.of(entry, draft, change, store.session().dialect().columns());
    Plan plan =
        new Plan(
            entry.name(),
            draft.source(),
            change.result(),
            entry.sink(),
            entry.rules(),
            draft.keySize(),
            draft.carried(),
            outputs,
            draft.shard(),
            draft.parents(),
            new JsonOutputs(lineup.get(), entry, source).addTo(draft.facts(), outputs));
    refuseUnlessSinkTakes(entry, plan);
    Admission left =
        admission.withLeftovers(
            admission.leftovers().stream().filter(name -> isUnwritten(name, plan)).toList());
    return new Fitted(
        new Proposal(plan, change.statements(), present, previous, left, lineup.get().maskKey()),
        change);
  }

  private static void refuseUnlessSinkTakes(TableEntry entry, Plan plan) {
    Sink sink = plan.sink();
    List<Problem> problems = sink == null ? List.of() : Stores.of(sink).check(Layout.of(plan));
    if (!problems.isEmpty()) {
      throw new Refusal(
          problems.stream()
              .map(problem -> entry.problem("to", problem.cause(), problem.remedy()))
              .toList());
    }
  }

  private static boolean isUnwritten(String column, Plan plan) {
    return Column.indexOf(plan.target().columns(), column) >= 0 && plan.output(column).isEmpty();
  }

  /** Why an entry's rows cannot be compared with its target, if they cannot. */
  public Optional<String> whyIncomparable(TableEntry entry) {
    if (entry.readsTopic()) {
      return Optional.of("Its source is a topic, so there is no table to compare with.");
    }
    return entry.sink() != null && propose(entry).plan().keyless()
        ? Optional.of("Its source has no key, so its rows cannot be compared.")
        : Optional.empty();
  }

  /**
   * Like {@link #propose}, but refuses an entry that is {@linkplain #whyIncomparable incomparable}.
   */
  public Proposal proposeComparable(TableEntry entry) {
    Optional<String> why = whyIncomparable(entry);
    if (why.isPresent()) {
      throw new Refusal(why.get(), "An entry with `to: log` shows what its rules do.");
    }
    return propose(entry);
  }

  /** Whether a bridge has planned a pattern entry's tables before. */
  public boolean hasRun(TableEntry pattern) {
    return store.rosters().flatMap(rosters -> rosters.of(pipeline, pattern.name())).isPresent();
  }

  /** As {@link #prepare(TableEntry, SourceTable, SeenDdl)}, where no binlog is read. */
  public Plan prepare(TableEntry entry) {
    return prepare(entry, read(entry), SeenDdl.UNKNOWN);
  }

  /**
   * Takes the target over, shapes it, and returns the plan that fits it. Inspect it first, and let
   * nothing write the entry's rows meanwhile.
   */
  public Plan prepare(TableEntry written, SourceTable table, SeenDdl ddl) {
    Plan previous = previous(written).orElse(null);
    TableEntry entry = tailor(table.schema()).fit(written, previous);
    Gatekeeper gatekeeper = gatekeeper();
    // A table of a pattern may come at any time, and was then never inspected.
    Optional<Problem> foreign =
        previous == null && !entry.descent().patterns().isEmpty()
            ? ownership.check(entry)
            : Optional.empty();
    if (foreign.isPresent()) {
      throw new Refusal(foreign.get());
    }
    Admission admission = gatekeeper.decide(entry, table, ddl, previous);
    if (entry.readsTopic() && new Catalog(store.session()).table(entry.to()).isEmpty()) {
      // A target that is made anew starts as a new entry would.
      store.offsets().forget(entry.name());
      store.rejects().clear(entry.name());
    }
    Proposal shaped;
    try {
      shaped = shape(entry, draft(entry, table, admission, previous), ddl, admission, previous);
    } catch (Refusal e) {
      gatekeeper.saveSuspects(entry, admission);
      throw e;
    }
    Plan plan = shaped.plan();
    boolean changed = previous == null || !previous.id().equals(plan.id());
    if (changed && entry.readsTopic()) {
      // No reconcile follows a topic's plan.
      new TargetRows(store, pipeline, plan).emptyBlanks();
    }
    new TargetRows(store, pipeline, plan).emptyInAllRows(shaped.emptied(entry));
    new TargetRows(store, pipeline, plan).emptyInMarkedRows(MarkedRows.outdated(previous, plan));
    List<String> told =
        gatekeeper
            .stored(entry)
            .map(last -> Notices.of(entry, last, store.session().dialect()))
            .orElse(List.of());
    Notices.of(entry, shaped.admission(), store.session().dialect()).stream()
        .filter(notice -> !told.contains(notice))
        .forEach(notice -> LOG.warn("{}: {}", entry.name(), notice));
    store.session().execute("BEGIN");
    gatekeeper.save(entry, shaped.admission(), previous);
    if (changed) {
      if (previous != null && !previous.keyColumns().equals(plan.keyColumns())) {
        store.rejects().clear(entry.name());
      }
      store.targetStates().savePlan(entry.name(), StoredJson.write(plan));
    }
    store.session().execute("COMMIT");
    return plan;
  }

  private Proposal shape(
      TableEntry entry, Draft draft, SeenDdl ddl, Admission admission, @Nullable Plan previous) {
    Shaping shaping = new Shaping(store, pipeline, entry);
    Fitted fitted = fit(entry, draft, ddl, shaping.concessions(), admission, previous);
    ownership.claim(entry);
    // A saved plan holds the target as the server describes it, so it is read again after each
    // change.
    for (int round = 0; !fitted.change.statements().isEmpty(); round++) {
      if (round == MOST_ROUNDS) {
        throw new Refusal(
            entry.problem(
                "to",
                entry.to() + " still needs altering after " + round + " tries.",
                "Run: " + String.join("; ", fitted.change.statements())));
      }
      shaping.attempt(fitted.change, previous);
      fitted = fit(entry, draft, ddl, shaping.concessions(), admission, previous);
    }
    return fitted.proposal;
  }
}
