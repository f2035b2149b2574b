package dev.sluice.web.rules;

import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.RuleSet.Rule;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Admission;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.database.store.Servers;
import dev.sluice.file.RuleEdits;
import dev.sluice.file.RuleYaml;
import dev.sluice.planning.Planner;
import dev.sluice.planning.Proposal;
import dev.sluice.planning.check.Inspection;
import dev.sluice.planning.cleaning.Cleaner;
import dev.sluice.proof.show.ShownRows;
import dev.sluice.proof.show.Trial;
import dev.sluice.web.api.Bookkeeping;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rules that someone is trying in place of a table's own. They can learn nothing of a column that
 * the file omits or holds back: it stays out, and only the file's own rules may read it.
 */
final class Draft {
  /**
   * A problem, and where it belongs.
   *
   * @param part {@code keep}, {@code set} or {@code omit}; or nothing, if it is of the whole table
   * @param index the place in that part, from 0
   * @param cause what is wrong
   * @param remedy what to do about it
   */
  public record Fault(String part, int index, String cause, String remedy) {}

  /**
   * What a draft would do.
   *
   * @param problems why it cannot be tried
   * @param yaml the draft, for the pipeline file
   * @param statements the DDL that a start would run on the target, if that is a table
   * @param trial absent where there are problems
   */
  public record Result(
      List<Fault> problems, String yaml, List<String> statements, @Nullable Trial trial) {}

  private record Place(String part, int index) {}

  private final TableEntry running;
  private final Bookkeeping bookkeeping;
  private final RuleSet rules;
  private final Set<String> secrets = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final List<Fault> faults = new ArrayList<>();

  /**
   * The planner reports problems by line number. A draft has no lines, so each place in it gets a
   * number.
   */
  private final List<Place> placesByLine = new ArrayList<>(List.of(new Place("", 0)));

  private final Map<String, Integer> lines = new HashMap<>();

  Draft(TableEntry running, RuleSet rules) {
    this.running = running;
    this.bookkeeping = new Bookkeeping(running);
    this.rules = rules;
    place("keep", rules.keep().stream().map(Rule::name).toList());
    place("set", rules.set().stream().map(Rule::name).toList());
    place("omit", rules.omit());
  }

  Result tryOn(Pipeline pipeline, Servers servers) {
    String yaml = yaml(pipeline);
    try {
      if (faults.isEmpty()) {
        Planner planner = new Planner(pipeline, servers.source(), servers.store());
        // Naming a column in a rule would admit it, so what is kept out is decided by the file
        // alone.
        Admission admission =
            planner.admission(running.withOwnRules(running.descent().binding(), Map.of()));
        admission.hidden().stream().filter(running.rules()::omits).forEach(secrets::add);
        secrets.addAll(admission.heldBack());
        admission.hidden().stream().filter(admission::suspects).forEach(secrets::add);
        Proposal proposal = planner.proposeComparable(entry());
        Cleaner cleaner = proposal.cleaner();
        RuleSet planned = proposal.plan().rules();
        checkReads(
            "keep",
            rules.keep(),
            running.rules().keep(),
            rule -> planned.keep().indexOf(rule),
            cleaner.keepRules(),
            cleaner);
        checkReads(
            "set",
            rules.set(),
            running.rules().set(),
            rule -> planned.set().indexOf(rule),
            cleaner.setRules(),
            cleaner);
        if (faults.isEmpty()) {
          // A sink's statements shape its mirror, which is no table of the user's.
          List<String> statements = running.sink() == null ? proposal.statements() : List.of();
          return new Result(List.of(), yaml, statements, Trial.of(cleaner, servers.source()));
        }
      }
    } catch (Refusal e) {
      for (Problem problem : e.problems()) {
        Place place = placesByLine.get(problem.line());
        // What is typed here is no YAML, so quotes around it would become part of the rule.
        faults.add(
            new Fault(
                place.part,
                place.index,
                problem.cause(),
                problem
                    .remedy()
                    .replaceFirst("YAML drops outer quotes: write \"(.*)\"", "write $1")));
      }
    }
    return new Result(faults, yaml, List.of(), null);
  }

  /** As the entry's place in the file wants it. */
  private String yaml(Pipeline pipeline) {
    try {
      return Inspection.isListed(running)
          ? new RuleEdits(pipeline.file(), running.line()).snippet(rules)
          : RuleYaml.of(rules);
    } catch (Refusal e) {
      return RuleYaml.of(rules);
    }
  }

  private void place(String part, List<String> names) {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      if (name.isEmpty()) {
        faults.add(new Fault(part, i, "It has no name.", "Give it one."));
      } else if (!seen.add(name)) {
        faults.add(new Fault(part, i, name + " is given twice.", "Keep one of the two."));
      } else if (part.equals("set") && bookkeeping.owns(name)) {
        faults.add(
            new Fault(part, i, name + " is a column of Sluice's own.", "Choose another name."));
      }
      lines.put(part + "." + name, placesByLine.size());
      placesByLine.add(new Place(part, i));
    }
  }

  private TableEntry entry() {
    List<String> omit =
        Stream.concat(secrets.stream(), rules.omit().stream().filter(name -> !isSecret(name)))
            .toList();
    return running.withOwnRules(
        running
            .descent()
            .binding()
            .withExpressions(rules.keep(), bookkeeping.addedTo(rules.set()))
            .withOmit(omit),
        lines);
  }

  private void checkReads(
      String part,
      List<Rule> drafted,
      List<Rule> own,
      ToIntFunction<Rule> position,
      List<Cleaner.Rule> compiled,
      Cleaner cleaner) {
    for (int i = 0; i < drafted.size(); i++) {
      int planned = position.applyAsInt(drafted.get(i));
      List<String> read =
          planned < 0
              ? List.of()
              : ShownRows.columnsRead(cleaner.plan(), compiled.get(planned).expression()).stream()
                  .filter(column -> isSecret(column) || running.rules().conceals(column))
                  .toList();
      if (!read.isEmpty() && !own.contains(drafted.get(i))) {
        faults.add(
            new Fault(
                part,
                i,
                "It reads %s, which the pipeline file omits, masks or holds back, so it cannot be tried here."
                    .formatted(read.get(0)),
                "Put it in the file, and run sluice preview."));
      }
    }
  }

  private boolean isSecret(String column) {
    return secrets.contains(column);
  }
}
