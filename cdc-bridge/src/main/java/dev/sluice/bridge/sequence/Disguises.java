package dev.sluice.bridge.sequence;

import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * The new names, in lower case, of columns that a table's rules omit or replace. A rename may have
 * been made in a copy that is swapped in much later, so a name is kept until a rule covers it.
 */
record Disguises(List<String> names) {
  /** Takes new names by old names. */
  Disguises afterRenames(Map<String, String> renames, RuleSet rules) {
    Set<String> guarded = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    guarded.addAll(names);
    guarded.addAll(rules.omit());
    rules.set().forEach(rule -> guarded.add(rule.name()));
    Set<String> all = new TreeSet<>(names);
    renames.forEach(
        (old, now) -> {
          if (guarded.contains(old) && !old.equalsIgnoreCase(now)) {
            all.add(now.toLowerCase(Locale.ROOT));
          }
        });
    return new Disguises(List.copyOf(all));
  }

  /** One that the plan would copy as it is. */
  Optional<String> leakIn(Plan plan) {
    return names.stream()
        .flatMap(name -> plan.output(name).stream())
        .filter(output -> output.origin() == Output.Origin.COPIED)
        .map(Output::name)
        .findFirst();
  }

  /**
   * What is left once a plan without a leak is in force: the names that its table does not have.
   */
  Disguises under(Plan plan) {
    return new Disguises(
        names.stream().filter(name -> Column.indexOf(plan.source().columns(), name) < 0).toList());
  }
}
