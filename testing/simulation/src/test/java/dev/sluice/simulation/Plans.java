package dev.sluice.simulation;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.Descent;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Admission;
import dev.sluice.core.plan.Parent;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.SeenDdl;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Dialect;
import dev.sluice.planning.admission.Gate;
import dev.sluice.planning.cleaning.Cleaner;
import dev.sluice.planning.draft.Draft;
import dev.sluice.planning.draft.Drafter;
import dev.sluice.planning.shaping.NewTarget;
import dev.sluice.planning.shaping.Outputs;
import dev.sluice.planning.shaping.TargetChange;
import dev.sluice.planning.source.SourceTable;
import dev.sluice.rules.compile.RuleCompiler;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Plans the entry with the real gate and drafter, and keeps what the sluice database would. */
final class Plans {

  private static final RuleCompiler COMPILER =
      RuleCompiler.knowing(Map.of("flavour", "MariaDB", "sql_mode", ""));

  private final Map<String, Cleaner> cleaners = new HashMap<>();
  final TableEntry entry;
  private final List<Parent> parents;
  private final MemoryLog log;
  private Admission admission;
  private Plan last;

  Plans(Habits habits, MemoryLog log, MemoryTable first) {
    RuleSet rules =
        new RuleSet(List.of(new RuleSet.Rule("old", habits.keepRule())), List.of(), List.of("ssn"));
    this.entry =
        new TableEntry(
            MemoryTable.NAME,
            new Origin.Table(),
            new TableName("clean", "t"),
            null,
            rules,
            habits.gentle() ? List.of("*") : List.of(),
            List.of(),
            null,
            null,
            false,
            null,
            null,
            0,
            Map.of(),
            Descent.of(rules));
    this.parents = habits.parents();
    this.log = log;
    this.admission = Gate.taking(first.columns(), entry.rules());
  }

  Optional<Plan> last() {
    return Optional.ofNullable(last);
  }

  /** As a worker finds it: in Kafka. */
  Cleaner cleaner(String planId) {
    return cleaners.computeIfAbsent(
        planId, id -> new Cleaner(log.latest(id, Plan.class).orElseThrow(), null));
  }

  Plan prepare(TableSchema source, SeenDdl ddl) {
    Gate gate = new Gate(entry, new SourceTable(source, List.of(), Map.of()), admission);
    gate.follow(ddl);
    if (!ddl.complete() && last != null) {
      gate.guessRenames(last.source().columns());
    }
    admission = gate.decide(name -> false);
    Draft draft =
        new Drafter(entry, source, COMPILER.fresh(), admission, last).draft(parents, null, true);
    TargetChange change = NewTarget.imagine(draft, entry.to());
    last =
        new Plan(
            entry.name(),
            source,
            change.result(),
            null,
            entry.rules(),
            draft.keySize(),
            draft.carried(),
            Outputs.of(entry, draft, change, Dialect.of(Account.Kind.MYSQL).columns()),
            null,
            parents,
            draft.facts());
    return last;
  }
}
