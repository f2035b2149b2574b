package dev.sluice.database.write;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.Index;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Fault;
import dev.sluice.database.Session;
import dev.sluice.database.Sql;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Inserts rows into a source table, as an application would. Capture never uses it. */
public final class PostedRows {
  private static final Map<Integer, String> REASONS =
      Map.ofEntries(
          Map.entry(1048, "cannot be NULL"),
          Map.entry(1062, "has a value that another row holds"),
          Map.entry(1264, "is out of range"),
          Map.entry(1364, "is missing, and has no default"),
          Map.entry(1406, "is too long"),
          Map.entry(1452, "refers to a row that does not exist"));

  /** A value for a column. A TIMESTAMP is in UTC. */
  public record Cell(Column column, @Nullable Object value) {}

  /** The server refused one row. Its own message may quote a value, so only names are kept. */
  public static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final boolean clash;

    private Refused(String message, boolean clash) {
      super(message);
      this.clash = clash;
    }

    /** Whether the cause lies in other rows. */
    public boolean clash() {
      return clash;
    }
  }

  private PostedRows() {}

  /** A session in the server's time zone, so that defaults are those of any other writer. */
  public static Session connect(Account inserter) {
    return Session.openAsConfigured(inserter)
        .setUp("SET sql_mode = CONCAT_WS(',', NULLIF(@@sql_mode, ''), 'STRICT_ALL_TABLES')");
  }

  /** Fails as an insert would for want of a grant, and writes nothing. */
  public static void rehearse(Session session, TableName table) {
    session.execute("EXPLAIN INSERT INTO " + table.sql() + " () VALUES ()");
  }

  /**
   * Inserts in one transaction. After a failure the session must be closed, which undoes it.
   *
   * @return each row's AUTO_INCREMENT value, or zero
   */
  public static List<BigDecimal> insert(Session session, TableSchema table, List<List<Cell>> rows) {
    List<BigDecimal> autoIncrements = new ArrayList<>();
    session.execute("START TRANSACTION");
    for (List<Cell> row : rows) {
      try (Statement insert = session.connection().createStatement()) {
        insert.execute(statement(table.name(), row).text(), Statement.RETURN_GENERATED_KEYS);
        try (ResultSet generated = insert.getGeneratedKeys()) {
          autoIncrements.add(generated.next() ? generated.getBigDecimal(1) : BigDecimal.ZERO);
        }
      } catch (SQLException e) {
        throw explain(new DatabaseException(e), table, autoIncrements.size() + 1);
      }
    }
    session.execute("COMMIT");
    return autoIncrements;
  }

  private static Sql statement(TableName table, List<Cell> row) {
    Sql sql = Sql.of("INSERT INTO " + table.sql() + " (");
    for (int i = 0; i < row.size(); i++) {
      sql.add(i == 0 ? "" : ", ").name(row.get(i).column.name());
    }
    sql.add(") VALUES (");
    for (int i = 0; i < row.size(); i++) {
      Cell cell = row.get(i);
      boolean utc = cell.column.type().sql() == SqlType.TIMESTAMP;
      sql.add(i == 0 ? "" : ", ")
          .add(utc ? "CONVERT_TZ(" : "")
          .value(cell.value, cell.column.type())
          .add(utc ? ", '+00:00', @@time_zone)" : "");
    }
    return sql.add(")");
  }

  private static RuntimeException explain(DatabaseException failure, TableSchema table, int row) {
    Fault fault = Fault.of(failure);
    if (!fault.blamesRow() && !REASONS.containsKey(failure.code())) {
      return failure;
    }
    String cause =
        failure.errors().isSignal(failure)
            ? "a trigger refused it"
            : blamed(String.valueOf(failure.getMessage()), table).orElse("a column")
                + " "
                + REASONS.getOrDefault(failure.code(), "has a value that the table does not take");
    return new Refused(
        "Row " + row + ": " + cause + " (error " + failure.code() + ").", fault == Fault.CLASH);
  }

  /** The server names the column or the key last, after any value. */
  private static Optional<String> blamed(String message, TableSchema table) {
    record Mention(String columns, int at) {}
    // A foreign key's message goes on to name the parent's columns.
    String own = message.replaceFirst("(?s)\\) REFERENCES .*", "");
    return Stream.concat(
            table.columns().stream()
                .map(column -> new Mention(column.name(), lastMention(own, column.name()))),
            table.indexes().stream()
                .filter(Index::unique)
                .map(
                    index ->
                        new Mention(
                            String.join(", ", index.columns()), lastMention(own, index.name()))))
        .filter(mention -> mention.at >= 0)
        .max(Comparator.comparingInt(Mention::at))
        .map(Mention::columns);
  }

  private static int lastMention(String message, String name) {
    return Stream.of("'%s'", "`%s`", ".%s'", ".%s`")
        .mapToInt(form -> message.lastIndexOf(form.formatted(name)))
        .max()
        .orElseThrow();
  }
}
