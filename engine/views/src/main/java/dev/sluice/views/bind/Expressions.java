package dev.sluice.views.bind;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sluice.core.problem.Refusal;
import dev.sluice.views.program.Field;
import dev.sluice.views.syntax.Node;
import dev.sluice.views.syntax.Nodes;
import dev.sluice.views.syntax.Query;
import dev.sluice.views.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Finds the columns, subqueries and aggregates in an expression.
 *
 * @param aliases the expression that a bare name stands for, where it is no column's
 */
record Expressions(Binder binder, Function<String, Optional<List<Node>>> aliases) {
  private static final Pattern OTHER_AGGREGATE =
      Pattern.compile(
          "STD|STDDEV(_POP|_SAMP)?|VARIANCE|VAR_(POP|SAMP)|BIT_(AND|OR|XOR)|JSON_OBJECTAGG|ST_COLLECT");

  List<Node> bind(List<Node> nodes) {
    List<Node> bound = new ArrayList<>();
    for (int i = 0; i < nodes.size(); i++) {
      Node node = nodes.get(i);
      Node last = bound.isEmpty() ? Token.symbol(",") : Iterables.getLast(bound);
      Node next = i + 1 < nodes.size() ? nodes.get(i + 1) : Token.symbol(",");
      if (node.is("AS", "USING")) {
        // A type or a character set ends the call.
        bound.addAll(nodes.subList(i, nodes.size()));
        break;
      } else if (node instanceof Query query) {
        bound.add(subquery(query, last.is("EXISTS")));
      } else if (node instanceof Node.Paren paren) {
        bound.add(new Node.Paren(bind(paren.inside())));
      } else if (next instanceof Node.Paren call
          && i + 2 < nodes.size()
          && nodes.get(i + 2).is("OVER")) {
        bound.add(rank(node, call, i + 3 < nodes.size() ? nodes.get(i + 3) : next));
        i += 3;
      } else if (node instanceof Token name
          && next instanceof Node.Paren call
          && name.kind() == Token.Kind.WORD) {
        bound.addAll(call(name, call.inside()));
        i++;
      } else if (node instanceof Token name && isColumn(last, name, next)) {
        bound.add(column(name));
      } else {
        bound.add(node);
      }
    }
    return bound;
  }

  /** Reads a term of an ORDER BY or GROUP BY, which may be a position among some expressions. */
  static Block.Order order(
      List<Node> term, List<List<Node>> positions, UnaryOperator<List<Node>> bind) {
    boolean directed = term.size() > 1 && Iterables.getLast(term).is("ASC", "DESC");
    List<Node> value = term.subList(0, term.size() - (directed ? 1 : 0));
    OptionalInt position = Nodes.number(value);
    if (position.isPresent()
        && (position.getAsInt() < 1 || position.getAsInt() > positions.size())) {
      throw new Refusal(
          "There is no column number " + position.getAsInt() + " to group or order by.",
          "Write the expression.");
    }
    return new Block.Order(
        Nodes.bare(
            position.isPresent() ? positions.get(position.getAsInt() - 1) : bind.apply(value)),
        Iterables.getLast(term).is("DESC"));
  }

  /**
   * Many keywords can also be columns, as in {@code INTERVAL 1 day} and {@code date '2020-01-01'}.
   */
  private static boolean isColumn(Node last, Token name, Node next) {
    return !name.parts().isEmpty()
        && Nodes.endsOperand(name)
        && !name.is("NULL", "TRUE", "FALSE")
        && !last.is("COLLATE", "IS")
        && (!Nodes.endsOperand(last) || last.is("ESCAPE"))
        && !(next instanceof Token literal && literal.kind() == Token.Kind.LITERAL);
  }

  private Node column(Token name) {
    Optional<List<Node>> aliased =
        name.parts().size() == 1 ? aliases.apply(name.name()) : Optional.empty();
    return aliased.<Node>map(Node.Paren::new).or(() -> binder.column(name)).orElse(name);
  }

  private Block subquery(Query query, boolean exists) {
    if (query.branches().size() > 1) {
      throw new Refusal(
          "A subquery has a UNION.",
          "Write it as a derived table, as in (SELECT ... FROM (... UNION ALL ...) u WHERE ...).");
    }
    return new Binder(binder.world(), binder).bind(query.branches().get(0), exists);
  }

  private List<Node> call(Token name, List<Node> inside) {
    if (OTHER_AGGREGATE.matcher(name.keyword()).matches()) {
      throw new Refusal(
          name.keyword() + " is not kept live.",
          "Compute it from COUNT, SUM, AVG, MIN, MAX or GROUP_CONCAT.");
    }
    if (name.is("COUNT", "SUM", "AVG", "MIN", "MAX", "GROUP_CONCAT")) {
      return List.of(aggregate(name.keyword(), inside));
    }
    if (name.is("JSON_ARRAYAGG")) {
      return jsonArray(aggregate("GROUP_CONCAT", inside));
    }
    // These have a keyword as their first argument, or as their last.
    int first =
        name.is("EXTRACT", "TIMESTAMPDIFF", "TIMESTAMPADD", "GET_FORMAT")
            ? Math.min(1, inside.size())
            : 0;
    int end =
        name.is("CONVERT") && Nodes.find(inside, ",") > 0 ? Nodes.find(inside, ",") : inside.size();
    return List.of(
        name,
        new Node.Paren(
            ImmutableList.copyOf(
                Iterables.concat(
                    inside.subList(0, first),
                    Lists.transform(bind(inside.subList(first, end)), this::withAllDigits),
                    inside.subList(end, inside.size())))));
  }

  /**
   * Inside a function, MySQL gives the MIN or MAX of a FLOAT a DOUBLE's digits, but only a FLOAT's
   * room.
   */
  private Node withAllDigits(Node argument) {
    return argument instanceof Block.Aggregate call
            && call.name().matches("MIN|MAX")
            && !binder.world().isMariaDb()
            && typeOf(call.arguments().get(0)).typed("float")
        ? new Block.Aggregate(
            call.name(),
            call.distinct(),
            List.of(Nodes.around("(_) * 1e0", call.arguments().get(0))),
            call.order(),
            call.tail())
        : argument;
  }

  private Field typeOf(List<Node> value) {
    return Ref.of(value).map(Ref::field).orElseGet(() -> binder.world().typeOf(value));
  }

  private Block.Aggregate aggregate(String name, List<Node> inside) {
    boolean distinct = Nodes.find(inside, "DISTINCT") == 0;
    int start = Nodes.find(inside, "DISTINCT", "ALL") == 0 ? 1 : 0;
    int tail =
        Nodes.find(inside, "SEPARATOR", "LIMIT") < 0
            ? inside.size()
            : Nodes.find(inside, "SEPARATOR", "LIMIT");
    int end = Nodes.find(inside.subList(0, tail), "ORDER") < 0 ? tail : Nodes.find(inside, "ORDER");
    List<Node> list = inside.subList(start, end);
    boolean star = name.equals("COUNT") && !distinct && list.size() == 1 && list.get(0).is("*");
    List<List<Node>> arguments =
        star ? List.of() : Nodes.commas(list).stream().map(binder::bind).toList();
    boolean concat = name.equals("GROUP_CONCAT");
    if (list.isEmpty()
        || (!concat
            && (end < inside.size()
                || (arguments.size() > 1 && !(distinct && name.equals("COUNT")))))) {
      throw new Refusal(name + " has the wrong arguments.", "Give it one expression.");
    }
    if (name.matches("SUM|AVG|MIN|MAX")) {
      arguments = List.of(steady(name, arguments.get(0)));
    }
    List<Block.Order> order = new ArrayList<>();
    for (List<Node> term : Nodes.commas(inside.subList(Math.min(end + 2, tail), tail))) {
      order.add(order(term, arguments, binder::bind));
    }
    if (concat) {
      // Values that the user's order leaves tied come in their own order, and then in that of their
      // bytes.
      arguments.stream()
          .filter(value -> Ref.of(value).filter(ref -> !ref.field().holdsShapes()).isPresent())
          .forEach(value -> order.add(new Block.Order(value, false)));
      arguments.forEach(value -> order.add(new Block.Order(Block.Aggregate.bytesOf(value), false)));
    }
    return new Block.Aggregate(
        name, distinct, arguments, order, inside.subList(tail, inside.size()));
  }

  /**
   * An argument whose aggregate does not depend on the server's plan. A quotient has more digits
   * than its type, which some plans keep. An ENUM is compared as text but sorted by its number, and
   * the greatest BIT is given as bits or as digits.
   */
  private List<Node> steady(String function, List<Node> argument) {
    Field type = typeOf(argument);
    if (function.matches("SUM|AVG") && !type.holdsExactNumbers()) {
      throw new Refusal(
          function + " of floating-point numbers or text depends on the order of the rows.",
          "Convert the value first, as in " + function + "(CAST(x AS DECIMAL(20,4))).");
    }
    if (type.typed("decimal")
        && Block.within(argument, Token.class).stream().anyMatch(token -> token.is("/"))) {
      return Nodes.around("CAST((_) AS " + type.type().replaceFirst(" .*", "") + ")", argument);
    }
    if (type.typed("bit")) {
      return Nodes.around("(_) + 0", argument);
    }
    return type.typed("enum|set") ? Nodes.around("CONCAT(_)", argument) : argument;
  }

  /** Only GROUP_CONCAT takes an order on every server. */
  private List<Node> jsonArray(Block.Aggregate call) {
    List<Node> element =
        Nodes.around("REVERSE(MID(REVERSE(MID(JSON_ARRAY(_), 2)), 2))", call.arguments().get(0));
    return Nodes.around(
        binder.world().isMariaDb()
            ? "JSON_QUERY(CONCAT('[', _, ']'), '$')"
            : "CAST(CONCAT('[', _, ']') AS JSON)",
        List.of(
            new Block.Aggregate(
                call.name(), call.distinct(), List.of(element), call.order(), call.tail())));
  }

  private Block.Rank rank(Node function, Node.Paren arguments, Node window) {
    List<Node> nodes = window instanceof Node.Paren paren ? paren.inside() : List.of(window);
    int order = Nodes.find(nodes, "ORDER") < 0 ? nodes.size() : Nodes.find(nodes, "ORDER");
    if (!function.is("ROW_NUMBER")
        || !arguments.inside().isEmpty()
        || (order > 0 && !nodes.get(0).is("PARTITION"))) {
      throw new Refusal(
          "Of the window functions, only ROW_NUMBER() OVER (PARTITION BY ... ORDER BY ...) is kept live.",
          "Join a derived table with GROUP BY, or use a subquery.");
    }
    return new Block.Rank(
        Nodes.commas(nodes.subList(Math.min(2, order), order)).stream().map(this::bind).toList(),
        Nodes.commas(nodes.subList(Math.min(order + 2, nodes.size()), nodes.size())).stream()
            .map(term -> order(term, List.of(), this::bind))
            .toList());
  }
}
