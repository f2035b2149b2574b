package dev.sluice.planning.source;

import dev.sluice.core.pipeline.Descent;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Admission;
import dev.sluice.core.schema.Glob;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TablePattern;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Makes the entries that the file only implies. */
final class Lineage {
  private Lineage() {}

  /** The entry of a table that only patterns name. */
  static TableEntry ofPatterns(
      TableName from, TableName to, List<TableEntry> patterns, Set<String> tableNames) {
    TableEntry first = patterns.get(0);
    TableEntry bare =
        new TableEntry(
            from,
            new Origin.Table(),
            to,
            null,
            RuleSet.NONE,
            List.of(),
            List.of(),
            null,
            null,
            first.adopt(),
            null,
            first.stream(),
            first.line(),
            Map.of(),
            new Descent(List.of(), null, null, false));
    return inheriting(bare, patterns, tableNames);
  }

  /**
   * An entry with its patterns' rules beneath its own.
   *
   * @param tableNames those of the source's tables, in lower case
   */
  static TableEntry inheriting(TableEntry own, List<TableEntry> patterns, Set<String> tableNames) {
    if (patterns.isEmpty()) {
      return own;
    }
    RuleSet rules = RuleSet.NONE;
    Set<String> admit = new LinkedHashSet<>(own.admit());
    Map<String, Integer> lines = new HashMap<>();
    TableName droppedTo = own.droppedTo();
    for (TableEntry pattern : patterns) {
      rules = rules.and(pattern.rules());
      lines.putAll(pattern.lines());
      pattern.admit().forEach(name -> admitted(name, own.from(), tableNames).ifPresent(admit::add));
      TableName theirs = pattern.droppedTo();
      if (droppedTo == null && theirs != null && own.sink() == null) {
        boolean renamed =
            !new TablePattern(pattern.to()).filledWith(own.from()).equalsIgnoreCase(own.to());
        droppedTo =
            new TablePattern(theirs)
                .filledWith(
                    new TableName(
                        own.from().database(), (renamed ? own.to() : own.from()).table()));
      }
    }
    lines.putAll(own.lines());
    return new TableEntry(
        own.from(),
        own.origin(),
        own.to(),
        own.sink(),
        rules.and(own.rules()),
        List.copyOf(admit),
        own.key(),
        droppedTo,
        own.onePer(),
        own.adopt(),
        own.api(),
        own.stream(),
        own.line(),
        Map.copyOf(lines),
        new Descent(patterns, own.descent().own(), null, false));
  }

  /** The entry that keeps another's dropped rows, if it has a {@code dropped-to}. */
  static Optional<TableEntry> dropped(TableEntry entry, UnaryOperator<TableName> spelling) {
    Map<String, Integer> lines = new HashMap<>(entry.lines());
    lines.put("to", entry.lineOf("dropped-to"));
    return Optional.ofNullable(entry.droppedTo())
        .map(
            to ->
                new TableEntry(
                    entry.from(),
                    entry.origin(),
                    spelling.apply(to),
                    null,
                    entry.rules().withMode(RuleSet.Mode.DROPPED),
                    entry.admit(),
                    entry.key(),
                    null,
                    null,
                    false,
                    null,
                    entry.stream(),
                    entry.line(),
                    Map.copyOf(lines),
                    new Descent(
                        entry.descent().patterns(), entry.descent().own(), entry.name(), false)));
  }

  /**
   * What a name under a pattern's {@code admit} admits of one table's columns. A table's name
   * admits none.
   */
  private static Optional<String> admitted(String name, TableName table, Set<String> tableNames) {
    int dot = name.lastIndexOf('.');
    if (dot >= 0) {
      return Optional.of(name.substring(dot + 1))
          .filter(column -> Glob.matches(name.substring(0, dot), table.table(), true));
    }
    return Optional.of(name).filter(column -> !tableNames.contains(Admission.fold(column)));
  }
}
