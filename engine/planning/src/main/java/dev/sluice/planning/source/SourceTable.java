package dev.sluice.planning.source;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Spelling;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Parent;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Catalog;
import dev.sluice.database.CreateStatement;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Grants;
import dev.sluice.database.Session;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * An entry's source at one moment.
 *
 * @param schema its columns and indexes
 * @param parents the tables whose changes cascade into it
 * @param formulas its generated columns and computed defaults
 */
public record SourceTable(TableSchema schema, List<Parent> parents, Map<String, String> formulas) {
  /**
   * The engines that hold their own rows, so that each change to one is in this server's binlog.
   */
  private static final Set<String> LOGGED_ENGINES =
      Set.of(
          "INNODB", "MYISAM", "ARIA", "MEMORY", "ROCKSDB", "TOKUDB", "XENGINE", "ARCHIVE", "CSV",
          "S3");

  private static final String MERGE = "MRG_MYISAM";

  /**
   * Reads it.
   *
   * @throws Refusal if it cannot be read, or can change without a sign in the binlog
   */
  public static SourceTable read(Session source, TableEntry entry) {
    if (entry.origin() instanceof Origin.Topic topic) {
      return new SourceTable(topic.schema(entry.from(), entry.key()), List.of(), Map.of());
    }
    if (entry.origin() instanceof Origin.Shards shards && shards.found().isEmpty()) {
      throw refusal(
          entry,
          "No table that the source account can see matches " + entry.from() + ".",
          "Create one, mend the pattern, or grant SELECT on the shards.");
    }
    if (source.dialect().kind() != Account.Kind.MYSQL) {
      return ofView(source, entry);
    }
    if (!Grants.allow(source, "SELECT * FROM " + entry.from().sql())) {
      throw refusal(
          entry,
          "The source account may not read " + entry.from() + ".",
          Grants.remedy(source, "SELECT", entry.from().sql()));
    }
    Catalog catalog = new Catalog(source);
    TableSchema schema = catalog.table(entry.from()).orElseThrow(() -> missing(entry, catalog));
    if (!schema.transactional()) {
      requireLogged(source, entry, schema.name());
    }
    return new SourceTable(schema, parents(source, entry), catalog.formulas(schema.name()));
  }

  /** A view's table on another kind of server, with MySQL's types for its columns. */
  private static SourceTable ofView(Session target, TableEntry entry) {
    TableSchema table = new Catalog(target).table(entry.from()).orElseThrow();
    List<Column> columns =
        table.columns().stream()
            .map(
                column ->
                    new Column(
                        column.name(),
                        target
                            .dialect()
                            .columns()
                            .inMySqlTerms(column.type())
                            .orElseThrow(
                                () ->
                                    refusal(
                                        entry,
                                        "The column %s of %s has the type %s, which no rule or sink can take."
                                            .formatted(
                                                column.name(),
                                                entry.from(),
                                                column.type().declaration()),
                                        "In the view's SELECT, cast it to text, jsonb, integer or a numeric with a scale, such as numeric(20,4).")),
                        column.nullable()))
            .toList();
    return new SourceTable(
        new TableSchema(table.name(), columns, table.indexes(), 0, false, true, ""),
        List.of(),
        Map.of());
  }

  private static List<Parent> parents(Session source, TableEntry entry) {
    Ancestry ancestry = Ancestry.of(source, entry.from());
    if (!ancestry.unreadable().isEmpty()) {
      throw new Refusal(
          ancestry.unreadable().stream()
              .map(
                  parent ->
                      entry.problem(
                          "from",
                          "Changes to %s cascade into %s. The source account may not read it, so it cannot see what cascades into that table."
                              .formatted(parent, entry.from()),
                          Grants.remedy(source, "SELECT", parent.sql())))
              .toList());
    }
    return ancestry.parents();
  }

  private static void requireLogged(Session source, TableEntry entry, TableName table) {
    Catalog catalog = new Catalog(source);
    String engine = catalog.engine(table).toUpperCase(Locale.ROOT);
    if (engine.equals(MERGE)) {
      throw refusal(
          entry,
          table
              + " is a MERGE table, and the binlog logs writes to its parts under their own names.",
          "Convert it to one InnoDB table, which may be partitioned.");
    }
    if (!LOGGED_ENGINES.contains(engine)) {
      throw refusal(
          entry,
          "%s has the engine %s, whose rows this server's binlog does not account for."
              .formatted(table, engine),
          "Follow the table that holds the rows, or convert this one to InnoDB.");
    }
    for (TableName merge :
        engine.equals("MYISAM") ? catalog.tablesOf("MRG_MyISAM") : List.<TableName>of()) {
      if (partsOf(source, merge).contains(table)) {
        throw refusal(
            entry,
            "%s is a part of the MERGE table %s, and the binlog logs writes through it under that name."
                .formatted(table, merge),
            "Take it out of that table's UNION, or drop the MERGE table.");
      }
    }
  }

  /** A MERGE table that cannot be opened cannot be written either. */
  private static List<TableName> partsOf(Session source, TableName merge) {
    try {
      return new CreateStatement(source, merge).parts();
    } catch (DatabaseException e) {
      if (e.connectionLost()) {
        throw e;
      }
      return List.of();
    }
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
