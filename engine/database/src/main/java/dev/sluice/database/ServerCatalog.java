package dev.sluice.database;

import dev.sluice.core.problem.Problem;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import java.util.List;
import java.util.Optional;

/** The part of a {@link Dialect} that asks a server about itself, its tables and the account. */
public interface ServerCatalog {
  /** Differs between two servers, whatever address each is reached by. */
  String identity();

  /** The transactions that it has applied, if it has ids for them that its replicas share. */
  Optional<String> appliedGtids();

  /** False for a replica that is read-only. */
  boolean takesWrites();

  /** Its settings that keep it from being the target, as problems on a line of the file. */
  List<Problem> objections(int line);

  /** Whether a new table's name is put in lower case. */
  boolean foldsNames();

  /** Every table that the account can see, outside the server's own databases. */
  List<TableName> tables();

  /** Those of a database's tables that exist. A view is no table. */
  List<TableSchema> describe(String database, List<String> tables);

  boolean hasDatabase(String name);

  /** A table's comment, or nothing. */
  String comment(TableName table);

  /** Changes when someone writes the table. Empty if that cannot be told. */
  Optional<String> writeMark(TableName table);

  /** Why Sluice could not keep a table that exists right, and what mends that. */
  Optional<Problem> objection(TableSchema table);

  /**
   * Renews the samples of a table's values that the server shows to its readers, if it keeps any.
   */
  void resample(TableName table);

  boolean mayRead(TableName table);

  /** Whether the account may read and write a table that has this column, and create it if told. */
  boolean mayWrite(TableName table, String column, boolean creating);

  /** What gives the account all that it needs in a database. */
  String grantRemedy(String database);
}
