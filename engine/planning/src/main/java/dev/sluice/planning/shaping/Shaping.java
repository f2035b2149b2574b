package dev.sluice.planning.shaping;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Output;
import dev.sluice.core.plan.OwnColumns;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.Column;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Ddl;
import dev.sluice.database.Dialect;
import dev.sluice.database.ServerErrors.Obstacle;
import dev.sluice.database.Session;
import dev.sluice.database.store.Store;
import dev.sluice.database.write.TargetRows;
import dev.sluice.planning.shaping.TargetChange.Conversion;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the DDL that a target needs. The target may refuse what its source took, because it still
 * holds values that the source has mended since. Those are cleared, and the reconcile that follows
 * every new plan writes the right ones.
 */
public final class Shaping {
  private static final Logger LOG = LoggerFactory.getLogger(Shaping.class);

  private final Store store;
  private final Dialect dialect;
  private final Ddl ddl;
  private final String pipeline;
  private final TableEntry entry;
  private final Set<Concession> concessions = EnumSet.noneOf(Concession.class);

  public Shaping(Store store, String pipeline, TableEntry entry) {
    this.store = store;
    this.dialect = store.session().dialect();
    this.ddl = dialect.ddl(store.session());
    this.pipeline = pipeline;
    this.entry = entry;
  }

  /** Those made so far, under which the next change is to be worked out. */
  public Set<Concession> concessions() {
    return concessions;
  }

  /** Runs a change, or makes the next concession. Either way it must then be worked out again. */
  public void attempt(TargetChange change, @Nullable Plan previous) {
    for (String statement : change.statements()) {
      LOG.info("{}: {}", entry.destination(), describe(statement));
      String unnamed = statement.replace(dialect.name(entry.to()), "");
      try {
        store.readers().removeTouchedBy(entry.to(), unnamed);
        store.session().executeWithoutTimeout(statement);
        store.readers().removeTouchedBy(entry.to(), unnamed);
      } catch (DatabaseException e) {
        if (e.connectionLost() || e.lockedOut()) {
          throw e;
        }
        if (obstacle(e) != Obstacle.RACE && (previous == null || !concede(e, change, previous))) {
          throw new Refusal(
              entry.problem(
                  "to",
                  "The target refused to shape " + entry.to() + ": " + cause(e) + ".",
                  "Mend that, or adapt this statement and run it: " + statement));
        }
        return;
      }
    }
  }

  private boolean concede(DatabaseException refusal, TargetChange change, Plan previous) {
    if (obstacle(refusal) == Obstacle.TOO_WIDE) {
      return concessions.add(Concession.NARROW);
    }
    if (obstacle(refusal) == Obstacle.COLUMN_IN_USE) {
      return concessions.add(Concession.KEEP_COLUMNS);
    }
    try {
      return isAboutValues(refusal)
          && !(entry.origin() instanceof Origin.Topic)
          && clear(refusal, change, previous);
    } catch (DatabaseException e) {
      if (e.connectionLost() || e.lockedOut()) {
        throw e;
      }
      LOG.debug("The old values cannot be cleared", e);
      return false;
    }
  }

  private boolean clear(DatabaseException refusal, TargetChange change, Plan previous) {
    TargetRows rows = new TargetRows(store, pipeline, previous);
    List<Conversion> keys = change.conversions().stream().filter(Conversion::inKey).toList();
    List<Conversion> values = change.conversions().stream().filter(each -> !each.inKey()).toList();
    boolean twins = obstacle(refusal) == Obstacle.EQUAL_KEYS;
    if (twins && !keys.isEmpty() && concessions.add(Concession.DELETE_TWINS)) {
      spareMarkedRows(twinsUnder(keys, previous), change, previous);
      LOG.info(
          "{}: deleting the rows whose keys have become equal; a reconcile follows", entry.name());
      rows.delete(twinsUnder(keys, previous));
    } else if (!values.isEmpty()
        && entry.sink() == null
        && concessions.add(Concession.EMPTY_COLUMNS)) {
      values.forEach(
          each ->
              spareMarkedRows(
                  dialect.quote(each.from().name()) + " IS NOT NULL", change, previous));
      values.forEach(conversion -> empty(conversion.from()));
    } else if ((!keys.isEmpty() || change.rekeyed())
        && holdsOnlyOutputs(previous)
        && concessions.add(Concession.DELETE_ROWS)) {
      spareMarkedRows("TRUE", change, previous);
      LOG.info(
          "{}: deleting its rows, whose keys do not convert; a reconcile follows", entry.name());
      rows.delete("TRUE");
    } else {
      // A unique index of the user's may have lost a column.
      return twins && concessions.add(Concession.KEEP_COLUMNS);
    }
    return true;
  }

  /**
   * Stops the table if a marked row meets a condition, since no reconcile could restore that row.
   */
  private void spareMarkedRows(String condition, TargetChange change, Plan previous) {
    if (previous.marksDeletes()
        && entry.rules().mode() == RuleSet.Mode.MARKING
        && store
            .session()
            .first(
                "SELECT 1 FROM %s WHERE %s IS NOT NULL AND %s LIMIT 1"
                    .formatted(dialect.name(entry.to()), OwnColumns.DELETED_AT.name(), condition))
            .isPresent()) {
      throw new Refusal(
          entry.problem(
              "to",
              "Some old values of "
                  + entry.to()
                  + " do not convert, and clearing them would lose rows that are marked as deleted, or their values.",
              "Mend or delete the rows at fault, so that this statement can run: "
                  + String.join("; ", change.statements())));
    }
  }

  private void empty(Column column) {
    LOG.info(
        "{}: emptying {}, whose old values do not convert; a reconcile follows",
        entry.name(),
        column.name());
    Session session = store.session();
    if (!column.nullable()) {
      session.executeWithoutTimeout(
          ddl.alter(
              entry.to(),
              List.of(
                  new Ddl.ChangeColumn(column, new Column(column.name(), column.type(), true)))));
    }
    session.executeWithoutTimeout(
        "UPDATE " + dialect.name(entry.to()) + " SET " + dialect.quote(column.name()) + " = NULL");
  }

  /** The condition for the rows whose key another row shares once the key's text is converted. */
  private String twinsUnder(List<Conversion> conversions, Plan previous) {
    List<String> parts = new ArrayList<>();
    for (String written : previous.targetKey()) {
      String name = previous.output(written).map(Output::name).orElse(written);
      parts.add(
          conversions.stream()
              .filter(
                  each ->
                      each.from().name().equalsIgnoreCase(name)
                          && each.to().type().collation() != null)
              .map(each -> each.to().type())
              .map(type -> ddl.collated(name, type))
              .findFirst()
              .orElse(dialect.quote(name)));
    }
    String key = String.join(", ", parts);
    String names = IntStream.range(0, parts.size()).mapToObj(i -> "k" + i).collect(joining(", "));
    String named =
        IntStream.range(0, parts.size())
            .mapToObj(i -> parts.get(i) + " AS k" + i)
            .collect(joining(", "));
    return "(%s) IN (SELECT * FROM (SELECT %s FROM %s GROUP BY %s HAVING COUNT(*) > 1) twins)"
        .formatted(key, named, dialect.name(entry.to()), names);
  }

  /** Deleting a row would also delete what the user keeps in further columns. */
  private static boolean holdsOnlyOutputs(Plan plan) {
    return plan.target().columns().stream()
        .allMatch(column -> column.generated() || plan.output(column.name()).isPresent());
  }

  private static Obstacle obstacle(DatabaseException refusal) {
    return refusal.errors().obstacle(refusal);
  }

  private static boolean isAboutValues(DatabaseException refusal) {
    return obstacle(refusal) == Obstacle.BAD_VALUE || obstacle(refusal) == Obstacle.EQUAL_KEYS;
  }

  /** The server's text about a value quotes it. */
  private static String cause(DatabaseException refusal) {
    return isAboutValues(refusal)
        ? "some of its values do not convert (error " + refusal.id() + ")"
        : String.valueOf(refusal.getMessage());
  }

  private String describe(String statement) {
    if (statement.startsWith("CREATE TABLE")) {
      return entry.sink() == null ? "creating it" : "creating its mirror";
    }
    return statement.equals(ddl.createDatabase(entry.to().database()))
        ? "creating its database"
        : statement;
  }
}
