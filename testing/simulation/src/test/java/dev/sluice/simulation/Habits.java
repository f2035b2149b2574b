package dev.sluice.simulation;

import dev.sluice.core.plan.ForeignKey;
import dev.sluice.core.plan.Parent;
import java.util.List;
import java.util.Random;

/**
 * What one run's source does.
 *
 * @param gentle whether it does only what Sluice can follow without a scan
 * @param onDelete what the table's foreign key does when a parent is deleted
 * @param keepsOrphans whether the keep rule reads the foreign key
 */
record Habits(boolean gentle, ForeignKey.Action onDelete, boolean keepsOrphans) {
  static Habits of(Random dice) {
    return new Habits(
        dice.nextBoolean(),
        dice.nextBoolean() ? ForeignKey.Action.CASCADE : ForeignKey.Action.SET_NULL,
        dice.nextBoolean());
  }

  String keepRule() {
    return "age >= 10" + (keepsOrphans ? " OR parent IS NULL OR parent = 1" : "");
  }

  /** The same rule, on a row that starts with the fixed columns. */
  boolean keeps(Object[] row) {
    return (Long) row[1] >= 10 || (keepsOrphans && (row[2] == null || row[2].equals(1L)));
  }

  List<Parent> parents() {
    ForeignKey own =
        new ForeignKey(
            MemoryTable.NAME,
            List.of("parent"),
            List.of("id"),
            onDelete,
            ForeignKey.Action.CASCADE);
    ForeignKey theirs =
        new ForeignKey(
            MemoryTable.PARENT.name(),
            List.of("root"),
            List.of("id"),
            ForeignKey.Action.CASCADE,
            ForeignKey.Action.NONE);
    return List.of(
        new Parent(
            MemoryTable.PARENT.name(), true, List.of("id"), MemoryTable.PARENT, List.of(own)),
        new Parent(MemoryTable.ROOT.name(), true, List.of(), MemoryTable.ROOT, List.of(theirs)));
  }
}
