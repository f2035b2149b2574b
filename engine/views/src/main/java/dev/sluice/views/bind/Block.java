package dev.sluice.views.bind;

import com.google.common.collect.Streams;
import dev.sluice.views.dialect.ViewDialect;
import dev.sluice.views.syntax.Node;
import dev.sluice.views.syntax.Nodes;
import dev.sluice.views.syntax.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A SELECT whose names are resolved. As a node it is a subquery, with its parentheses.
 *
 * @param where the conjuncts of its WHERE
 */
public record Block(
    boolean distinct,
    List<Query.Item> items,
    List<Source> sources,
    List<List<Node>> where,
    List<List<Node>> groupBy,
    List<Node> having,
    List<Order> orderBy,
    List<Node> limit)
    implements Node {
  /** A term of an ORDER BY. */
  public record Order(List<Node> value, boolean descending) {}

  /**
   * A call of an aggregate function.
   *
   * @param arguments none for {@code COUNT(*)}
   * @param tail the SEPARATOR and LIMIT of a GROUP_CONCAT
   * @param filter the condition on the rows that a list takes, or nothing
   */
  public record Aggregate(
      String name,
      boolean distinct,
      List<List<Node>> arguments,
      List<Order> order,
      List<Node> tail,
      List<Node> filter)
      implements Node {
    /** Whether its result holds a whole group. */
    public boolean isList() {
      return !name.matches("COUNT|SUM|AVG|MIN|MAX");
    }

    public Aggregate withArguments(List<List<Node>> others) {
      return new Aggregate(name, distinct, others, order, tail, filter);
    }

    /** The last term of a list's order. */
    public static List<Node> bytesOf(List<Node> argument, ViewDialect dialect) {
      return Nodes.around(dialect.values().bytes(), argument);
    }
  }

  /** A call of ROW_NUMBER. */
  public record Rank(List<List<Node>> partition, List<Order> order) implements Node {}

  /** The rows of some tables, neither grouped nor ordered. */
  public static Block join(List<Query.Item> items, List<Source> sources, List<List<Node>> where) {
    return new Block(false, items, sources, where, List.of(), List.of(), List.of(), List.of());
  }

  public Block withItems(List<Query.Item> others) {
    return new Block(distinct, others, sources, where, groupBy, having, orderBy, limit);
  }

  public ViewDialect dialect() {
    return sources.get(0).relation().dialect();
  }

  public boolean grouped() {
    return !groupBy.isEmpty() || !aggregates().isEmpty();
  }

  /** Its own, and not those of its subqueries. */
  public List<Aggregate> aggregates() {
    return results().flatMap(expression -> within(expression, Aggregate.class).stream()).toList();
  }

  /** The expressions that are evaluated after any grouping. */
  public Stream<List<Node>> results() {
    return Streams.concat(
        items.stream().map(Query.Item::value),
        Stream.of(having),
        orderBy.stream().map(Order::value));
  }

  public Stream<List<Node>> expressions() {
    return Streams.concat(
        results(),
        where.stream(),
        groupBy.stream(),
        sources.stream().flatMap(source -> source.on().stream()));
  }

  /** An order in which no two of its rows tie. */
  public List<Order> tieBreakers() {
    Stream<List<Node>> values =
        grouped()
            ? groupBy.stream()
            : distinct
                ? items.stream().map(Query.Item::value)
                : sources.stream()
                    .flatMap(
                        source ->
                            source.relation().tieBreakers().stream()
                                .map(field -> List.<Node>of(source.ref(field))));
    return values.map(value -> new Order(value, true)).toList();
  }

  /** The nodes of one kind in an expression, apart from those in its subqueries. */
  public static <T> List<T> within(List<Node> expression, Class<T> kind) {
    List<T> found = new ArrayList<>();
    for (Node node : expression) {
      if (kind.isInstance(node)) {
        found.add(kind.cast(node));
      } else {
        parts(node).forEach(part -> found.addAll(within(part, kind)));
      }
    }
    return found;
  }

  /** The columns that an expression reads from outside its own subqueries. */
  public static List<Ref> refs(List<Node> expression) {
    List<Ref> refs = new ArrayList<>(within(expression, Ref.class));
    for (Block sub : within(expression, Block.class)) {
      sub.expressions()
          .flatMap(inner -> refs(inner).stream())
          .filter(ref -> !sub.sources.contains(ref.source()))
          .forEach(refs::add);
    }
    return refs;
  }

  /** The expressions directly inside a node that is no subquery. */
  public static Stream<List<Node>> parts(Node node) {
    if (node instanceof Aggregate call) {
      return Streams.concat(
          call.arguments.stream(),
          call.order.stream().map(Order::value),
          Stream.of(call.filter).filter(nodes -> !nodes.isEmpty()));
    }
    if (node instanceof Rank rank) {
      return Stream.concat(rank.partition.stream(), rank.order.stream().map(Order::value));
    }
    return node instanceof Node.Paren paren ? Stream.of(paren.inside()) : Stream.empty();
  }
}
