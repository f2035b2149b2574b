package dev.sluice.views.compile;

import com.google.common.collect.Multimaps;
import dev.sluice.core.problem.Refusal;
import dev.sluice.views.bind.Block;
import dev.sluice.views.bind.Equality;
import dev.sluice.views.bind.Ref;
import dev.sluice.views.bind.Source;
import dev.sluice.views.syntax.Node;
import dev.sluice.views.syntax.Nodes;
import dev.sluice.views.syntax.Token;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * How a change of each table reaches the rows of a join.
 *
 * <p>A row of the result is known by the keys of its anchors. Every other table, in subqueries too,
 * has a parent that its changed rows find by equalities, and so on up to an anchor.
 */
final class Links {
  private final List<Source> anchors = new ArrayList<>();

  /** A parent comes before its children. */
  private final Map<Source, List<Equality>> parents = new LinkedHashMap<>();

  private final List<Block> subqueries = new ArrayList<>();
  private final Level top;
  private boolean fansOut;

  /**
   * The tables of one FROM.
   *
   * @param inner those of which each row of the result has a row
   * @param conditions the conjuncts that each row meets
   */
  record Level(List<Source> inner, List<Source> left, List<List<Node>> conditions) {
    static Level of(Block block) {
      Level level =
          new Level(
              new ArrayList<>(), new ArrayList<>(block.sources()), new ArrayList<>(block.where()));
      while (true) {
        List<Equality> equalities = Equality.in(level.conditions);
        Optional<Source> next =
            level.left.stream()
                .filter(
                    source ->
                        !source.left()
                            || equalities.stream()
                                .anyMatch(each -> each.own().source().equals(source)))
                .findFirst();
        if (next.isEmpty()) {
          return level;
        }
        level.left.remove(next.get());
        level.inner.add(next.get());
        level.conditions.addAll(next.get().on());
      }
    }
  }

  Links(Block block) {
    top = Level.of(block);
    List<Source> reached = new ArrayList<>();
    while (reached.size() < top.inner.size()) {
      List<Source> best =
          top.inner.stream()
              .filter(source -> !reached.contains(source))
              .map(source -> toOneFrom(source, reached))
              .max(Comparator.comparingInt(List::size))
              .orElseThrow();
      anchors.add(best.get(0));
      reached.add(best.get(0));
      for (Source source : best.subList(1, best.size())) {
        link(source, top.conditions, reached::contains);
        reached.add(source);
      }
    }
    for (Source source : top.left) {
      link(source, source.on(), other -> true);
      fansOut |= !isToOne(source, source.on(), other -> true);
    }
    findSubqueries(block);
  }

  List<Source> anchors() {
    return anchors;
  }

  Map<Source, List<Equality>> parents() {
    return parents;
  }

  List<Block> subqueries() {
    return subqueries;
  }

  Level top() {
    return top;
  }

  /** Whether one set of anchors can have several rows. */
  boolean fansOut() {
    return fansOut;
  }

  /**
   * The other inner tables in the order in which they are joined to an anchor, each with its
   * equalities.
   */
  Map<Source, List<Equality>> joinOrder(Source anchor) {
    Map<Source, List<Equality>> order = new LinkedHashMap<>();
    Predicate<Source> placed = source -> source.equals(anchor) || order.containsKey(source);
    while (order.size() + 1 < top.inner.size()) {
      Source next = next(top, placed);
      order.put(next, equalities(next, top.conditions, placed));
    }
    return order;
  }

  /** A table, and those that it leads to one row at a time. */
  private List<Source> toOneFrom(Source start, List<Source> reached) {
    List<Source> found = new ArrayList<>(List.of(start));
    Predicate<Source> known = source -> reached.contains(source) || found.contains(source);
    for (int round = 0; round < top.inner.size(); round++) {
      for (Source source : top.inner) {
        if (!known.test(source) && isToOne(source, top.conditions, known)) {
          found.add(source);
        }
      }
    }
    return found;
  }

  private static Source next(Level level, Predicate<Source> placed) {
    List<Source> open = level.inner.stream().filter(placed.negate()).toList();
    return open.stream()
        .filter(source -> !equalities(source, level.conditions, placed).isEmpty())
        .min(Comparator.comparing(source -> !isToOne(source, level.conditions, placed)))
        .orElseThrow(() -> unlinked(open.get(0), level.conditions));
  }

  private static List<Equality> equalities(
      Source source, List<List<Node>> conditions, Predicate<Source> placed) {
    return Equality.in(conditions).stream()
        .filter(
            each ->
                each.own().source().equals(source)
                    && !each.other().source().equals(source)
                    && placed.test(each.other().source()))
        .filter(each -> each.own().field().family().equals(each.other().field().family()))
        .toList();
  }

  private static boolean isToOne(
      Source source, List<List<Node>> conditions, Predicate<Source> placed) {
    List<Ref> fixed =
        equalities(source, conditions, placed).stream()
            .filter(Equality::exact)
            .map(Equality::own)
            .toList();
    Set<Ref> constants = Equality.constants(conditions);
    return !fixed.isEmpty()
        && source.relation().key().stream()
            .map(field -> new Ref(source, field))
            .allMatch(ref -> fixed.contains(ref) || constants.contains(ref));
  }

  private void link(Source source, List<List<Node>> conditions, Predicate<Source> placed) {
    parents.put(
        source,
        Multimaps.index(equalities(source, conditions, placed), each -> each.other().source())
            .asMap()
            .values()
            .stream()
            .map(List::copyOf)
            .max(Comparator.comparingInt(List::size))
            .orElseThrow(() -> unlinked(source, conditions)));
  }

  private static Refusal unlinked(Source source, List<List<Node>> conditions) {
    return Equality.in(conditions).stream()
        .filter(
            each ->
                each.own().source().equals(source)
                    && !each.own().field().family().equals(each.other().field().family()))
        .findFirst()
        .map(
            each ->
                new Refusal(
                    "%s is %s and %s is %s, so no index finds one by the other."
                        .formatted(
                            each.own(),
                            each.own().field().family(),
                            each.other(),
                            each.other().field().family()),
                    "Convert one with CAST, in a set rule or a derived table, and join on that column."))
        .orElseGet(
            () ->
                new Refusal(
                    "No equality of two columns ties "
                        + source.name()
                        + " to the other tables, so each of its changes could reach every row.",
                    "Give its ON or WHERE a condition such as a.x = b.y, outside any OR. Compute an expression in a derived table first. In place of NOT IN over columns that can be NULL, use NOT EXISTS."));
  }

  private void findSubqueries(Block block) {
    Equality.addImplied(block.where());
    block.sources().forEach(source -> Equality.addImplied(source.on()));
    block.where().forEach(conjunct -> find(conjunct, true));
    block.sources().forEach(source -> source.on().forEach(conjunct -> find(conjunct, true)));
    Stream.concat(block.results(), block.groupBy().stream())
        .forEach(expression -> find(expression, false));
  }

  private void find(List<Node> nodes, boolean conjunct) {
    for (int i = 0; i < nodes.size(); i++) {
      if (!(nodes.get(i) instanceof Block sub)) {
        Block.parts(nodes.get(i)).forEach(part -> find(part, false));
      } else if (!subqueries.contains(sub)) {
        correlate(sub, nodes.subList(0, i), conjunct && nodes.size() == 3);
        subqueries.add(sub);
        place(sub);
      }
    }
  }

  /**
   * Gives the subquery of an IN the equality that it implies. That turns a NULL result into FALSE,
   * so it is done only where no NULL can arise, or where both leave the row out.
   */
  private static void correlate(Block sub, List<Node> before, boolean nullIsFalse) {
    int in = before.size() - 1;
    int operand = in > 0 && before.get(in - 1).is("NOT") ? in - 2 : in - 1;
    if (operand < 0
        || !before.get(in).is("IN")
        || !sub.limit().isEmpty()
        || (operand > 0
            && !before.get(operand - 1).is("AND", "OR", "XOR", "NOT", "WHEN", "THEN", "ELSE", ","))
        || (operand > 0
            && before.get(operand - 1).is("AND")
            && Nodes.find(before, "BETWEEN") >= 0)) {
      return;
    }
    List<List<Node>> values = Nodes.commas(Nodes.bare(before.subList(operand, operand + 1)));
    for (int i = 0; i < Math.min(values.size(), sub.items().size()); i++) {
      Ref outer = Ref.of(values.get(i)).orElse(null);
      Ref inner = Ref.of(sub.items().get(i).value()).orElse(null);
      if (outer != null
          && inner != null
          && (nullIsFalse || !(outer.nullable() || inner.nullable()))
          && (!sub.grouped()
              || (sub.groupBy().contains(List.<Node>of(inner))
                  && inner.field().comparesLike(outer.field())))) {
        sub.where().add(List.of(inner, Token.symbol("="), outer));
      }
    }
  }

  private void place(Block sub) {
    for (Block.Aggregate call : sub.aggregates()) {
      List<Ref> refs = Block.refs(List.of(call));
      if (!refs.isEmpty() && refs.stream().noneMatch(ref -> sub.sources().contains(ref.source()))) {
        throw new Refusal(
            "A subquery has a " + call.name() + " of the outer SELECT's columns alone.",
            "Move it out of the subquery.");
      }
    }
    Level level = Level.of(sub);
    Predicate<Source> placed =
        source -> !sub.sources().contains(source) || parents.containsKey(source);
    while (!level.inner.stream().allMatch(placed)) {
      link(next(level, placed), level.conditions, placed);
    }
    level.left.forEach(source -> link(source, source.on(), placed));
    findSubqueries(sub);
  }
}
