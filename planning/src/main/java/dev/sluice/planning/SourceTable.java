package dev.sluice.planning;

import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Refusal;
import dev.sluice.core.pipeline.Spelling;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Catalog;
import dev.sluice.database.Session;
import java.util.List;

/** Reads an entry's source table, or says why it cannot be read. */
final class SourceTable {
  private SourceTable() {}

  static TableSchema read(Session source, TableEntry entry) {
    if (entry.origin() instanceof Origin.Shards shards && shards.found().isEmpty()) {
      throw refusal(
          entry,
          "No table that the source account can see matches " + entry.from() + ".",
          "Create one, mend the pattern, or grant SELECT on the shards.");
    }
    if (!Grants.allow(source, "SELECT * FROM " + entry.from().sql())) {
      throw refusal(
          entry,
          "The source account may not read " + entry.from() + ".",
          Grants.remedy(source, "SELECT", entry.from().sql()));
    }
    Catalog catalog = new Catalog(source);
    return catalog.table(entry.from()).orElseThrow(() -> missing(entry, catalog));
  }

  private static Refusal missing(TableEntry entry, Catalog catalog) {
    List<String> tables = catalog.tables().stream().map(TableName::toString).toList();
    String hint = tables.isEmpty() ? "" : " " + Spelling.hint(entry.from().toString(), tables);
    return refusal(
        entry,
        "The source has no table " + entry.from() + ".",
        "Create it, or mend the name; a view has no binlog." + hint);
  }

  private static Refusal refusal(TableEntry entry, String cause, String remedy) {
    return new Refusal(entry.problem("from", cause, remedy));
  }
}
