package dev.sluice.simulation;

import com.google.common.collect.Maps;
import dev.sluice.core.schema.Alteration;
import dev.sluice.core.schema.Renames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/**
 * One random ALTER TABLE.
 *
 * @param names the columns afterwards
 * @param sources for each of them, the column that it takes its values from, or nothing for NULL
 * @param harmless what the parser would say of it
 */
record Migration(List<String> names, List<String> sources, Renames renames, Alteration harmless) {
  private static final int FIXED = MemoryTable.FIXED.size();

  /** A gentle one leaves every column's values as they are. */
  static Migration of(List<String> was, String fresh, boolean gentle, Random dice) {
    List<String> sources = new ArrayList<>(was);
    String one = was.get(FIXED + dice.nextInt(was.size() - FIXED));
    String other = was.get(FIXED + dice.nextInt(was.size() - FIXED));
    int place = FIXED + dice.nextInt(was.size() - FIXED);
    // A dropped column's name may come back, so that the schema alone shows no change.
    String added = gentle || was.contains("note") ? fresh : "note";
    int choice = dice.nextInt(gentle ? 4 : 7);
    if (choice == 0 || choice == 4) {
      List<String> names = new ArrayList<>(was);
      names.add(place, added);
      sources.add(place, choice == 0 ? "" : one);
      return keeping(
          names,
          sources,
          choice == 0 ? Alteration.Kind.ADD_EMPTY : Alteration.Kind.ADD_FILLED,
          added);
    }
    if (choice == 1) {
      sources.remove(one);
      sources.add(place, one);
      return keeping(sources, sources, Alteration.Kind.MODIFY, one);
    }
    if (choice == 2 && was.size() > FIXED + 1) {
      sources.remove(one);
      return keeping(sources, sources, Alteration.Kind.DROP, one);
    }
    if (choice < 4) {
      return new Migration(was, was, Renames.NONE, Alteration.NO_COLUMNS);
    }
    Map<String, String> renamed = new TreeMap<>(Map.of(one, choice == 5 ? fresh : other));
    if (choice == 6) {
      renamed.put(other, one);
    }
    return new Migration(
        was.stream().map(name -> renamed.getOrDefault(name, name)).toList(),
        was,
        new Renames(renamed, List.copyOf(renamed.keySet()), List.of(), false),
        null);
  }

  private static Migration keeping(
      List<String> names, List<String> sources, Alteration.Kind kind, String column) {
    boolean drops = kind == Alteration.Kind.DROP;
    return new Migration(
        names,
        sources,
        drops ? new Renames(Map.of(), List.of(column), List.of(), false) : Renames.NONE,
        new Alteration(
            List.of(
                new Alteration.Step(
                    kind, column, drops ? null : names.get(names.indexOf(column) - 1)))));
  }

  MemoryTable applyTo(MemoryTable table) {
    int[] places = sources.stream().mapToInt(table.columns()::indexOf).toArray();
    return new MemoryTable(
        List.copyOf(names),
        new TreeMap<>(Maps.transformValues(table.rows(), row -> MemoryTable.pick(row, places))),
        table.parents(),
        table.created() + 1);
  }
}
