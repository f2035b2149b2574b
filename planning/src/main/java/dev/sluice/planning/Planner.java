package dev.sluice.planning;

import dev.sluice.core.format.StoredJson;
import dev.sluice.core.pipeline.CanalAccess;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.Problem;
import dev.sluice.core.pipeline.Refusal;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Catalog;
import dev.sluice.database.Session;
import dev.sluice.database.store.Store;
import dev.sluice.rules.RuleCompiler;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Makes plans from the schemas as they are now. Not thread-safe. */
public final class Planner {
  private static final int MOST_ROUNDS = 10;

  private final Ownership ownership;
  private final boolean feedGivesKeysOnly;
  private final Session source;
  private final Store store;
  private final RuleCompiler compilers;

  public Planner(Pipeline pipeline, Session source, Store store) {
    this.ownership = new Ownership(pipeline.name(), store);
    this.feedGivesKeysOnly = pipeline.canal() instanceof CanalAccess.Topics;
    this.source = source;
    this.store = store;
    this.compilers =
        RuleCompiler.asking(
            sql -> {
              try (Session probe = Session.openAsConfigured(pipeline.source())) {
                return probe.query(sql);
              }
            });
  }

  /** The plan that an entry's target was last shaped for: its own, or for a new shard another's. */
  public Optional<Plan> previous(TableEntry entry) {
    if (!store.hasSchema()) {
      return Optional.empty();
    }
    return store
        .targets()
        .plan(entry.name())
        .or(
            () ->
                entry.origin() instanceof Origin.Shards
                    ? store.targets().shardPlans(entry, 1).stream().findFirst()
                    : Optional.empty());
  }

  /**
   * Writes nothing.
   *
   * @throws Refusal with every problem of this entry
   */
  public Proposal propose(TableEntry entry) {
    Plan previous = previous(entry).orElse(null);
    Draft draft =
        entry.origin() instanceof Origin.Topic topic
            ? new Drafter(entry, topic.schema(entry.from(), entry.key()), compilers.fresh())
                .draft(previous, List.of())
            : new Drafter(entry, SourceTable.read(source, entry), compilers.fresh())
                .draft(previous, Ancestry.of(source, entry.from()));
    if (draft.keySize() == 0 && feedGivesKeysOnly) {
      throw new Refusal(
          entry.problem(
              "from",
              entry.from() + " has no key, and only keys are taken from Canal's topics.",
              "Give it a key, or let this pipeline read the binlog itself."));
    }
    TableSchema present = new Catalog(store.session()).table(entry.to()).orElse(null);
    TargetChange change =
        draft.keySize() == 0
            ? NewTarget.imagine(draft, entry.to())
            : new TargetTable(store.session(), entry)
                .fit(draft, present, previous, ownership.comment(entry.to()));
    Plan plan =
        new Plan(
            entry.name(),
            draft.source(),
            change.result(),
            entry.sink(),
            entry.rules(),
            draft.keySize(),
            draft.carried(),
            Outputs.of(entry, draft, change.result()),
            draft.shard(),
            draft.parents(),
            draft.facts());
    return new Proposal(plan, change.statements(), present, previous);
  }

  /** Proposes a plan for each entry, or refuses with the problems of all of them. */
  public List<Proposal> proposeAll(List<TableEntry> entries) {
    List<Proposal> proposals = new ArrayList<>();
    List<Problem> problems = new ArrayList<>();
    for (TableEntry entry : entries) {
      try {
        proposals.add(propose(entry));
      } catch (Refusal e) {
        problems.addAll(e.problems());
      }
    }
    if (!problems.isEmpty()) {
      throw new Refusal(problems);
    }
    return proposals;
  }

  /** Why an entry's rows cannot be read by key and compared with its target, if they cannot. */
  public Optional<String> whyIncomparable(TableEntry entry) {
    if (entry.origin() instanceof Origin.Topic) {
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

  /** Takes the target over, shapes it, and returns the plan that fits it. Inspect it first. */
  public Plan prepare(TableEntry entry) {
    Proposal proposal = propose(entry);
    ownership.claim(entry);
    String target = entry.name();

    // The source may change again meanwhile, and a saved plan must not claim what was never run.
    for (int round = 0; !proposal.statements().isEmpty(); round++) {
      if (round == MOST_ROUNDS) {
        throw new Refusal(
            entry.problem(
                "to",
                entry.to() + " still needs altering after " + round + " tries.",
                "Let the source's schema settle, or run: "
                    + String.join("; ", proposal.statements())));
      }
      proposal.statements().forEach(new TargetTable(store.session(), entry)::shape);
      proposal = propose(entry);
    }
    Plan plan = proposal.plan();
    Plan previous = proposal.previous();
    if (previous == null || !previous.id().equals(plan.id())) {
      if (previous != null && !previous.keyColumns().equals(plan.keyColumns())) {
        store.rejects().clear(target);
      }
      store.targets().savePlan(target, StoredJson.write(plan));
    }
    return plan;
  }
}
