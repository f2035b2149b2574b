package dev.sluice.rules.compile;

import com.google.common.math.LongMath;
import dev.sluice.core.schema.Column;
import dev.sluice.rules.DayEdge;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.syntax.Syntax;
import dev.sluice.rules.term.DateCoercions;
import dev.sluice.rules.term.Kind;
import dev.sluice.rules.term.Part;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.term.Use;
import dev.sluice.rules.time.Moment;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds where a rule compares a date column with a bound that follows CURDATE(). When the bound
 * moves, such a comparison changes its answer only for the values that the bound passes. If the
 * rule uses CURDATE() nowhere else, no other row can change.
 */
final class DayEdges {
  private static final String TODAY = "CURDATE";
  private static final Set<String> COMPARISONS =
      Set.of("<", "<=", ">", ">=", "=", "<>", "x BETWEEN");

  private final List<Column> columns;
  private final DateCoercions dates;
  private final List<DayEdge> found = new ArrayList<>();

  private DayEdges(List<Column> columns, Server server) {
    this.columns = columns;
    this.dates = new DateCoercions(server);
  }

  static Optional<List<DayEdge>> of(Part rule, List<Column> columns, Server server) {
    DayEdges edges = new DayEdges(columns, server);
    return edges.collect(rule) ? Optional.of(List.copyOf(edges.found)) : Optional.empty();
  }

  /** Adds the edges in a part. Returns false if it has a use of CURDATE() that gives no edge. */
  private boolean collect(Part part) {
    if (!COMPARISONS.contains(part.function())) {
      return !part.function().equals(TODAY) && part.arguments().stream().allMatch(this::collect);
    }
    // BETWEEN is two comparisons of its first operand.
    Part subject = part.arguments().get(0);
    boolean subjectCovered = true;
    for (Part other : part.arguments().subList(1, part.arguments().size())) {
      Optional<DayEdge> edge = edge(subject, other).or(() -> edge(other, subject));
      edge.ifPresent(found::add);
      if (edge.isEmpty() && !collect(other)) {
        return false;
      }
      subjectCovered &= edge.isPresent();
    }
    return subjectCovered || collect(subject);
  }

  private Optional<DayEdge> edge(Part varying, Part bound) {
    if (followsToday(bound)) {
      return dateColumn(varying).flatMap(column -> edge(column, compared(bound.term()), 0));
    }
    if (!varying.function().equals("DATEDIFF")
        || bound.readsColumns()
        || bound.term().kind() != Kind.INTEGER
        || !(bound.term().value() instanceof Long days)) {
      return Optional.empty();
    }
    Part end = varying.arguments().get(0);
    Part start = varying.arguments().get(1);
    return daysFrom(start, days, end)
        .or(() -> daysFrom(end, LongMath.saturatedSubtract(0, days), start));
  }

  /** The edge at which a column is this many days after a date that follows CURDATE(). */
  private Optional<DayEdge> daysFrom(Part date, long days, Part varying) {
    return followsToday(date)
        ? dateColumn(varying)
            .flatMap(column -> edge(column, dates.wholeMoment(date.term()).value(), days))
        : Optional.empty();
  }

  private static Optional<DayEdge> edge(int column, @Nullable Object date, long daysLater) {
    if (!(date instanceof Moment moment) || !moment.inCalendar()) {
      return Optional.empty();
    }
    long day = LongMath.saturatedAdd(moment.epochDay(), daysLater);
    return day < Moment.FIRST_DAY || day > Moment.LAST_DAY
        ? Optional.empty()
        : Optional.of(new DayEdge(column, LocalDate.ofEpochDay(day)));
  }

  /** A constant's value, as a comparison with a date column reads it. */
  private @Nullable Object compared(Term bound) {
    if (bound.kind().dated()) {
      return bound.readAs(Use.COMPARED).value();
    }
    Object value = bound.value();
    return value instanceof String || (value instanceof Long number && number != 0)
        ? dates.constantMoment(value.toString()).value()
        : null;
  }

  private static boolean followsToday(Part part) {
    return part.calls(TODAY) && !part.readsColumns();
  }

  /** The position of a DATE, DATETIME or TIMESTAMP column that is bare or inside DATE(). */
  private Optional<Integer> dateColumn(Part part) {
    Part bare = part.function().equals("DATE") ? part.arguments().get(0) : part;
    return bare.syntax() instanceof Syntax.Name name && bare.term().kind().dated()
        ? Optional.of(Column.indexOf(columns, name.name()))
        : Optional.empty();
  }
}
