package dev.sluice.binlog.statement;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.sluice.core.schema.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The tables that a feed reports on, looked up by the names that the binlog gives. */
public final class WatchedTables {
  private final Set<TableName> all;
  private final Map<TableName, List<TableName>> byFoldedName;
  private final boolean serverFoldsNames;

  public WatchedTables(Set<TableName> tables, boolean serverFoldsNames) {
    this.all = Set.copyOf(tables);
    this.byFoldedName =
        tables.stream().collect(groupingBy(name -> folded(name.database(), name.table())));
    this.serverFoldsNames = serverFoldsNames;
  }

  public Set<TableName> all() {
    return all;
  }

  /** The table that rows under this name belong to. */
  public Optional<TableName> find(String database, String table) {
    TableName spelt = new TableName(database, table);
    return resembling(database, table).stream()
        .filter(name -> serverFoldsNames || name.equals(spelt))
        .findFirst();
  }

  /** The tables that this name may mean. A doubt too many costs only time. */
  List<TableName> resembling(String database, String table) {
    return byFoldedName.getOrDefault(folded(database, table), List.of());
  }

  /**
   * The tables that this one would replace, if it is named as gh-ost and pt-osc name their copies.
   */
  List<TableName> originalsOf(String database, String table) {
    return inDatabase(database).stream()
        .filter(name -> table.matches("(?iu)_*" + Pattern.quote(name.table()) + "_(gho|new)"))
        .toList();
  }

  Set<TableName> inDatabase(String database) {
    return all.stream().filter(name -> name.database().equalsIgnoreCase(database)).collect(toSet());
  }

  private static TableName folded(String database, String table) {
    return new TableName(database.toLowerCase(Locale.ROOT), table.toLowerCase(Locale.ROOT));
  }
}
