package dev.sluice.core.schema;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** A table's name in which {@code *} stands for any run of characters. */
public record TablePattern(TableName written) {
  public static boolean isPattern(TableName name) {
    return Glob.isPattern(name.toString());
  }

  public boolean databaseVaries() {
    return Glob.isPattern(written.database());
  }

  public boolean tableVaries() {
    return Glob.isPattern(written.table());
  }

  /** The matching names in order; those in another letter case only if no other matches. */
  public List<TableName> among(Collection<TableName> names) {
    List<TableName> exact = among(names, false);
    return exact.isEmpty() ? among(names, true) : exact;
  }

  /** The name in which each {@code *} is a table's own database or name. */
  public TableName filledWith(TableName table) {
    return new TableName(
        written.database().replace("*", table.database()),
        written.table().replace("*", table.table()));
  }

  private List<TableName> among(Collection<TableName> names, boolean ignoreCase) {
    return names.stream()
        .filter(
            name ->
                Glob.matches(written.database(), name.database(), ignoreCase)
                    && Glob.matches(written.table(), name.table(), ignoreCase))
        .distinct()
        .sorted(Comparator.comparing(TableName::toString))
        .toList();
  }
}
