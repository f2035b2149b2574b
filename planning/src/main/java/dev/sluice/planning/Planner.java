package dev.sluice.planning;

import dev.sluice.core.format.StoredJson;
import dev.sluice.core.pipeline.CanalAccess;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.Problem;
import dev.sluice.core.pipeline.Refusal;
import dev.sluice.core.pipeline.Spelling;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Catalog;
import dev.sluice.database.CreateStatement;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Session;
import dev.sluice.database.store.Store;
import dev.sluice.rules.RuleCompiler;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes plans from the schemas as they are now. Not thread-safe. */
public final class Planner {
  private static final Logger LOG = LoggerFactory.getLogger(Planner.class);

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
            : new Drafter(entry, sourceTable(entry), compilers.fresh())
                .draft(previous, Ancestry.of(source, entry.from()));
    if (draft.keySize() == 0 && feedGivesKeysOnly) {
      throw refusal(
          entry,
          "from",
          entry.from() + " has no key, and only keys are taken from Canal's topics.",
          "Give it a key, or let this pipeline read the binlog itself.");
    }
    TableSchema present = new Catalog(store.session()).table(entry.to()).orElse(null);
    TargetChange change =
        draft.keySize() == 0
            ? NewTarget.imagine(draft, entry.to())
            : fit(entry, draft, present, previous);
    Plan plan =
        new Plan(
            entry.name(),
            draft.source(),
            change.result(),
            entry.sink(),
            entry.rules(),
            draft.keySize(),
            draft.carried(),
            outputs(draft, change.result(), blanked(entry, draft, change.result())),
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
        throw refusal(
            entry,
            "to",
            entry.to() + " still needs altering after " + round + " tries.",
            "Let the source's schema settle, or run: " + String.join("; ", proposal.statements()));
      }
      proposal.statements().forEach(statement -> shape(entry, statement));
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

  private TargetChange fit(
      TableEntry entry, Draft draft, @Nullable TableSchema present, @Nullable Plan previous) {
    Session session = store.session();
    if (!Grants.allowWriting(session, entry.to(), draft.key().get(0).name(), present == null)) {
      throw refusal(
          entry,
          "to",
          "The target account may not write " + entry.to() + ".",
          Grants.remedy(session, "ALL", TableName.quote(entry.to().database()) + ".*"));
    }
    if (present == null) {
      return NewTarget.create(
          draft,
          entry.to(),
          ownership.comment(entry.to()),
          session
              .first(
                  "SELECT 1 FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = ?",
                  entry.to().database())
              .isPresent());
    }
    TargetChange renamed = KeyRename.follow(draft, present, previous);
    TargetChange altered =
        new ExistingTarget(
                entry,
                draft,
                renamed.result(),
                previous,
                column -> new CreateStatement(session, entry.to()).attributes(column))
            .alter();
    return new TargetChange(
        Stream.concat(renamed.statements().stream(), altered.statements().stream()).toList(),
        altered.result());
  }

  private TableSchema sourceTable(TableEntry entry) {
    if (entry.origin() instanceof Origin.Shards shards && shards.found().isEmpty()) {
      throw refusal(
          entry,
          "from",
          "No table that the source account can see matches " + entry.from() + ".",
          "Create one, mend the pattern, or grant SELECT on the shards.");
    }
    if (!Grants.allow(source, "SELECT * FROM " + entry.from().sql())) {
      throw refusal(
          entry,
          "from",
          "The source account may not read " + entry.from() + ".",
          Grants.remedy(source, "SELECT", entry.from().sql()));
    }
    Catalog catalog = new Catalog(source);
    return catalog
        .table(entry.from())
        .orElseThrow(
            () -> {
              List<String> tables = catalog.tables().stream().map(TableName::toString).toList();
              return refusal(
                  entry,
                  "from",
                  "The source has no table " + entry.from() + ".",
                  "Create it, or mend the name; a view has no binlog."
                      + (tables.isEmpty()
                          ? ""
                          : " " + Spelling.hint(entry.from().toString(), tables)));
            });
  }

  private void shape(TableEntry entry, String statement) {
    LOG.info(
        "{}: {}",
        entry.destination(),
        statement.startsWith("ALTER")
            ? statement
            : statement.startsWith("CREATE DATABASE")
                ? "creating its database"
                : "creating " + (entry.sink() == null ? "it" : "its mirror"));
    try {
      store.session().executeWithoutTimeout(statement);
    } catch (DatabaseException e) {
      if (e.state().startsWith("08")) {
        throw e;
      }
      throw refusal(
          entry,
          "to",
          "The target refused to shape " + entry.to() + ": " + e.getMessage() + ".",
          "Mend that, or adapt this statement and run it: " + statement);
    }
  }

  /** An HBase row is written whole, so whatever the rules no longer give leaves it. */
  private static List<String> blanked(TableEntry entry, Draft draft, TableSchema target) {
    return !entry.sinkHoldsRows()
        ? entry.rules().omit()
        : Column.names(target.columns()).stream()
            .filter(name -> draft.product(name).isEmpty())
            .toList();
  }

  private static List<Output> outputs(Draft draft, TableSchema target, List<String> blanked) {
    List<Output> outputs = new ArrayList<>();
    Stream.concat(
            Column.names(draft.key()).stream(),
            draft.products().stream().map(product -> product.column().name()))
        .distinct()
        .forEach(
            name -> {
              Draft.Product product = draft.product(name).orElseThrow();
              Column stored = Column.find(target.columns(), name).orElseThrow();
              if (!stored.generated()) {
                outputs.add(
                    new Output(
                        product.origin(),
                        product.column().type(),
                        carrying(stored, product.column().type())));
              }
            });
    blanked.stream()
        .flatMap(name -> Column.find(target.columns(), name).stream())
        .filter(stored -> !stored.generated())
        .distinct()
        .forEach(stored -> outputs.add(new Output(Output.Origin.BLANK, stored.type(), stored)));
    return outputs;
  }

  /** Text is sent and read back in the character set that it is produced in. */
  private static Column carrying(Column stored, ColumnType produced) {
    ColumnType type = stored.type();
    if (type.family() != Family.TEXT) {
      return stored;
    }
    String collation = produced.family() == Family.TEXT ? produced.collation() : "utf8mb4_bin";
    return new Column(
        stored.name(),
        new ColumnType(
            type.sql(), type.declaration(), type.length(), 0, false, collation, List.of()),
        stored.nullable(),
        stored.fill());
  }

  private static Refusal refusal(TableEntry entry, String part, String cause, String remedy) {
    return new Refusal(List.of(new Problem(entry.lineOf(part), cause, remedy)));
  }
}
