package dev.sluice.planning.draft;

import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Provenance;
import dev.sluice.core.plan.Shard;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.rules.Expression;
import dev.sluice.rules.RuleFailure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Works out how to tell one shard's rows from the other shards' in their shared target. */
final class Merging {
  private final TableEntry entry;
  private final Origin.Shards shards;
  private final List<Column> readable;

  /** The set rules that read nothing but a shard's name, in the order of the file. */
  private final Map<String, Expression> naming = new LinkedHashMap<>();

  Merging(TableEntry entry, Origin.Shards shards, TableSchema source, Map<String, Expression> set) {
    this.entry = entry;
    this.shards = shards;
    this.readable = Provenance.readable(source);
    set.forEach(
        (name, rule) -> {
          boolean wanted =
              shards.uniqueKeys()
                  ? name.equals(Shard.COLUMN)
                  : entry.key().stream().anyMatch(name::equalsIgnoreCase);
          if (wanted
              && Column.indexOf(source.columns(), name) < 0
              && Set.of(Family.TEXT, Family.INTEGER).contains(rule.type().family())
              && !rule.columnsRead().isEmpty()
              && rule.columnsRead().stream().allMatch(read -> read >= source.columns().size())) {
            naming.put(name, rule);
          }
        });
  }

  /** Whether a column under {@code key} comes from the shard's name, and not from its rows. */
  boolean marks(String column) {
    return naming.keySet().stream().anyMatch(column::equalsIgnoreCase);
  }

  /**
   * This shard's part.
   *
   * @throws Refusal if another shard's rows, now or later, could not be told from its own
   */
  Shard shard() {
    String remedy =
        "Put the shard's name in the key, as in `set: {shard: %s}` and `key: [shard, id]`; or, if no key is in two shards, say so with `unique-across-shards: true`."
            .formatted(wholeName());
    if ((shards.pattern().databaseVaries() && !reads(Provenance.DATABASE))
        || (shards.pattern().tableVaries() && !reads(Provenance.TABLE))) {
      throw refusal("Two shards of " + shards.pattern().written() + " could share a key.", remedy);
    }
    Map<String, String> marks = marksOf(entry.from());
    if (marks.size() < naming.size()) {
      throw refusal("A key column is NULL or fails for " + entry.from() + ".", remedy);
    }
    for (TableName other : shards.found()) {
      if (!other.equals(entry.from())
          && marksOf(other).toString().equalsIgnoreCase(marks.toString())) {
        throw refusal(entry.from() + " and " + other + " both give the key " + marks + ".", remedy);
      }
    }
    return new Shard(marks, !shards.uniqueKeys());
  }

  private String wholeName() {
    return !shards.pattern().tableVaries()
        ? "_database"
        : shards.pattern().databaseVaries() ? "\"CONCAT(_database, '.', _table)\"" : "_table";
  }

  private boolean reads(Column column) {
    return naming.values().stream()
        .anyMatch(rule -> rule.columnsRead().contains(readable.indexOf(column)));
  }

  /** Leaves out a column that has no value. */
  private Map<String, String> marksOf(TableName shard) {
    @Nullable Object[] row =
        readable.stream().map(column -> Provenance.value(column, shard)).toArray();
    Map<String, String> marks = new TreeMap<>();
    naming.forEach(
        (name, rule) -> {
          try {
            Object value = rule.evaluate(row);
            if (value instanceof String || value instanceof Number) {
              marks.put(name, value.toString());
            }
          } catch (RuleFailure e) {
            // Leave the column out. The caller notices that it is missing.
          }
        });
    return marks;
  }

  private Refusal refusal(String cause, String remedy) {
    return new Refusal(entry.problem("key", cause, remedy));
  }
}
