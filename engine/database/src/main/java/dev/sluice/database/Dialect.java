package dev.sluice.database;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.plan.KeyOrder;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * All that differs between the databases that can be the target. The url chooses one. The source is
 * always MySQL, and plans describe all columns and values in MySQL's terms.
 *
 * <p>A statement on the sluice database that differs stands in its mapper, once for each {@link
 * #id}.
 */
public interface Dialect {
  /** The {@link #id} of PostgreSQL. A mapper's statement that names no id is for the others. */
  String POSTGRESQL = "postgresql";

  /**
   * Each side's expression for a row's hash, which is a number of 60 bits.
   *
   * @param source in MySQL's SQL
   */
  record RowHash(String source, String target) {}

  static Dialect of(Account.Kind kind) {
    return Dialects.find(dialect -> dialect.kind() == kind);
  }

  /** That of the plan's target. */
  static Dialect of(Plan plan) {
    String id = plan.facts().get(Plan.TARGET_KIND);
    return id == null ? of(Account.Kind.MYSQL) : Dialects.find(dialect -> dialect.id().equals(id));
  }

  Account.Kind kind();

  default String id() {
    return kind().name().toLowerCase(Locale.ROOT);
  }

  /** How its sessions are opened and set up. */
  Connector connector();

  /** What its errors mean. */
  ServerErrors errors();

  /** What a server tells of itself, its tables and the account's rights. */
  ServerCatalog catalog(Session session);

  /** Which names and types its columns have. */
  TargetColumns columns();

  /** The statements that create and alter a server's tables. */
  Ddl ddl(Session session);

  /** The resource beside {@code StoreSchema} that creates the sluice database. */
  String schemaScript();

  /** Quotes an identifier. */
  String quote(String identifier);

  default String name(TableName table) {
    return quote(table.database()) + '.' + quote(table.table());
  }

  /** Text as a literal. */
  String literal(String text);

  /** Bytes as a literal. */
  String literal(byte[] bytes);

  /**
   * Conditions on a target's columns.
   *
   * @param facts those of the plan that writes them
   */
  KeyConditions keys(List<Column> key, KeyOrder order, Map<String, String> facts);

  /** Whether it sorts the keys of a plan as the source does, so that the two share ranges. */
  boolean sortsLikeSource(Plan plan);

  /**
   * Reads a target's columns in the forms of these types.
   *
   * @param facts those of the plan that writes them
   */
  ColumnReader reader(List<Column> columns, Map<String, String> facts);

  /**
   * Gives the writer of each plan's rows on one session.
   *
   * @param run runs a statement whose values are literals
   */
  Function<Plan, RowWriter> writers(Session session, Consumer<Sql> run);

  /**
   * Empty if the two servers cannot hash the plan's rows alike.
   *
   * @param expressions the source's SQL for each of the plan's outputs
   */
  Optional<RowHash> rowHash(Plan plan, List<String> expressions);

  /** The statement that gives a transaction the tag under which it queues rows for views. */
  String newQueueTag();
}
