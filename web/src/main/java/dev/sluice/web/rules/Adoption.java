package dev.sluice.web.rules;

import dev.sluice.core.pipeline.Edition;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.store.Servers;
import dev.sluice.file.FileChange;
import dev.sluice.file.PipelineFile;
import dev.sluice.file.RuleEdits;
import dev.sluice.planning.Proposal;
import dev.sluice.planning.check.Changes;
import dev.sluice.planning.check.Inspection;
import dev.sluice.planning.source.TableNames;
import dev.sluice.proof.show.Preview;
import dev.sluice.status.Applying;
import dev.sluice.web.api.Bookkeeping;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Writes a draft of one table's rules into the pipeline file, and applies it. */
record Adoption(Pipeline running, TableEntry entry, RuleSet draft, Servers servers) {
  /** What one table would gain and lose. It shows no row. */
  public record Effect(
      String target,
      long gain,
      long lose,
      long change,
      List<String> statements,
      List<String> emptied) {}

  /** The effect on each table that would change. */
  List<Effect> preview() throws IOException, InterruptedException {
    try (FileChange change = new FileChange(running.file())) {
      Pipeline next = TableNames.resolve(edit(change), servers);
      Inspection inspection = Inspection.of(next, this::isAffected, servers);
      FileChange.refuse(
          Stream.concat(inspection.refusals().stream(), inspection.stops().stream()).toList());
      List<Effect> effects = new ArrayList<>();
      for (Proposal proposal : Changes.of(next, inspection, servers.store()).changed()) {
        Preview preview = Preview.of(proposal, servers, rows -> {});
        effects.add(
            new Effect(
                preview.target(),
                preview.gain(),
                preview.lose(),
                preview.change(),
                proposal.plan().sink() == null ? preview.statements() : List.of(),
                preview.emptied()));
      }
      return effects;
    }
  }

  /** If the bridge refuses the rules, the file is put back as it was. */
  void apply() throws IOException, InterruptedException {
    if (!Applying.isPossible(running, servers.store())) {
      throw new Refusal("No bridge is running.", "Try again once one has started.");
    }
    try (FileChange change = new FileChange(running.file());
        FileChange undo = new FileChange(running.file())) {
      Pipeline next = edit(change);
      change.commit();
      try {
        Applying.run(next, servers.store());
      } catch (Refusal e) {
        undo.commit();
        throw e;
      }
    }
  }

  private boolean isAffected(TableEntry other) {
    return other.hasTargetOf(entry)
        || (other.descent().droppedFrom() != null
            && other.descent().droppedFrom().startsWith(entry.destination()));
  }

  private Pipeline edit(FileChange change) throws IOException {
    Pipeline file = PipelineFile.read(running.file()).orRefuse();
    if (!Edition.of(file).id().equals(Edition.of(running).id())) {
      throw new Refusal(
          "The pipeline file has changes that do not run yet, and would be applied too.",
          "Run sluice apply, or undo them.");
    }
    Optional<TableEntry> own = ownEntry(file);
    Pipeline next =
        change.edit(
            path ->
                own.isEmpty()
                    ? RuleEdits.adding(path, entry.from(), entry.to(), draft)
                    : new RuleEdits(path, own.get().line())
                        .change(new Bookkeeping(own.get()).ownRules(), draft));
    Map<String, String> others = new HashMap<>(Edition.of(next).entries());
    ownEntry(next).ifPresent(edited -> others.remove(edited.name()));
    if (!Edition.of(file).entries().entrySet().containsAll(others.entrySet())
        || ownEntry(next).filter(this::hasDraft).isEmpty()) {
      throw new Refusal(
          "The entry shares its rules with others, by an alias.",
          "Edit the file by hand, and run sluice apply.");
    }
    return next;
  }

  private boolean hasDraft(TableEntry edited) {
    RuleSet rules = new Bookkeeping(edited).ownRules();
    return Set.copyOf(rules.keep()).equals(Set.copyOf(draft.keep()))
        && Set.copyOf(rules.set()).equals(Set.copyOf(draft.set()))
        && rules.omit().equals(draft.omit());
  }

  private Optional<TableEntry> ownEntry(Pipeline file) {
    return file.written().stream()
        .filter(written -> !written.isPattern() && written.to().equalsIgnoreCase(entry.to()))
        .min(Comparator.comparing(written -> !written.to().equals(entry.to())));
  }
}
