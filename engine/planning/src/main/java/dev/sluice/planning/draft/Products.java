package dev.sluice.planning.draft;

import dev.sluice.core.pipeline.Mask;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Admission;
import dev.sluice.core.plan.Counters;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.OwnColumns;
import dev.sluice.core.plan.Shard;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.planning.cleaning.Masks;
import dev.sluice.rules.Expression;
import dev.sluice.store.Stores;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lists the columns of an entry's clean row. */
record Products(TableEntry entry, TableSchema source, Admission admission) {
  /** Whether Sluice has added a set rule of this name, which no pattern of the user's covers. */
  static boolean isBookkeeping(String column) {
    return column.equals(Shard.COLUMN) || Counters.isCounter(column);
  }

  /** The source's columns in their order, copied or replaced, and then those that are added. */
  List<Draft.Product> list(List<Column> key, Map<String, Expression> set, @Nullable Shard shard) {
    Map<String, Column> added = new LinkedHashMap<>();
    set.forEach(
        (name, rule) -> {
          boolean inKey = shard != null && shard.inKey() && shard.marks().containsKey(name);
          added.put(name.toLowerCase(Locale.ROOT), new Column(name, rule.type(), !inKey));
        });
    List<Draft.Product> products = new ArrayList<>();
    for (Column column : source.columns()) {
      Column replacement = added.remove(column.name().toLowerCase(Locale.ROOT));
      if (replacement != null) {
        products.add(
            product(new Column(column.name(), replacement.type(), true), Output.Origin.COMPUTED));
      } else if (key.contains(column) || isCopied(column)) {
        products.add(product(column, Output.Origin.COPIED));
      }
    }
    added.values().forEach(column -> products.add(product(column, Output.Origin.COMPUTED)));
    RuleSet.Mode mode = entry.rules().mode();
    if (mode != null) {
      products.add(
          own(mode == RuleSet.Mode.MARKING ? OwnColumns.DELETED_AT : OwnColumns.DROPPED_BY));
    }
    if (key.isEmpty() && entry.sink() == null) {
      OwnColumns.KEY.forEach(column -> products.add(own(column)));
    }
    return products;
  }

  /** Whether a source column reaches the target without a set rule, masked or not. */
  boolean isCopied(Column column) {
    String name = column.name();
    List<String> cells = Stores.cells(entry.sink());
    return !entry.rules().sets(name)
        && !entry.rules().omits(name)
        && !admission.holdsBack(name)
        && (cells.isEmpty() || cells.stream().anyMatch(name::equalsIgnoreCase));
  }

  private Draft.Product product(Column column, Output.Origin origin) {
    Mask mask =
        isBookkeeping(column.name()) ? null : entry.rules().maskOf(column.name()).orElse(null);
    return new Draft.Product(
        new Column(
            entry.rules().targetName(column.name()),
            mask == null ? column.type() : Masks.typeOf(mask, column.type()),
            mask != null || column.nullable()),
        origin,
        column.name(),
        mask);
  }

  private static Draft.Product own(Column column) {
    return new Draft.Product(column, Output.Origin.OWN, column.name(), null);
  }
}
