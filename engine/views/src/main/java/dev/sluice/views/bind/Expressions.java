package dev.sluice.views.bind;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sluice.core.problem.Refusal;
import dev.sluice.views.syntax.Node;
import dev.sluice.views.syntax.Nodes;
import dev.sluice.views.syntax.Query;
import dev.sluice.views.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Finds the columns, subqueries and aggregates in an expression.
 *
 * @param aliases the expression that a bare name stands for, where it is no column's
 */
record Expressions(Binder binder, Function<String, Optional<List<Node>>> aliases) {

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
          && !name.parts().isEmpty()) {
        List<Node> filter =
            i + 3 < nodes.size()
                    && nodes.get(i + 2).is("FILTER")
                    && nodes.get(i + 3) instanceof Node.Paren where
                ? where.inside()
                : List.of();
        Optional<List<Node>> aggregate = new Aggregates(binder).bind(name, call.inside(), filter);
        bound.addAll(aggregate.orElseGet(() -> call(name, call.inside())));
        i += aggregate.isPresent() && !filter.isEmpty() ? 3 : 1;
      } else if (node instanceof Token name && isColumn(last, name, next)) {
        bound.add(column(name));
      } else {
        bound.add(node);
      }
    }
    return bound;
  }

  /**
   * Reads a term of an ORDER BY or GROUP BY, which may be a position among some expressions. One
   * that places its NULLs becomes two.
   */
  static List<Block.Order> order(
      List<Node> term, List<List<Node>> positions, UnaryOperator<List<Node>> bind) {
    String nulls =
        Iterables.getLast(term) instanceof Token last && last.kind() == Token.Kind.SUFFIX
            ? last.text().toUpperCase(Locale.ROOT)
            : "";
    if (nulls.startsWith("NULLS")) {
      List<Block.Order> parts = order(term.subList(0, term.size() - 1), positions, bind);
      Block.Order plain = parts.get(0);
      boolean first = nulls.endsWith("FIRST");
      // It sorts in the same direction, so that one index can be read backwards for both.
      return first == plain.descending() || parts.size() > 1
          ? parts
          : List.of(
              new Block.Order(
                  Nodes.around("CASE WHEN (_) IS NULL THEN 0 ELSE 1 END", plain.value()),
                  plain.descending()),
              plain);
    }

    boolean directed = term.size() > 1 && Iterables.getLast(term).is("ASC", "DESC");
    List<Node> value = term.subList(0, term.size() - (directed ? 1 : 0));
    OptionalInt position = Nodes.number(value);
    if (position.isPresent()
        && (position.getAsInt() < 1 || position.getAsInt() > positions.size())) {
      throw new Refusal(
          "There is no column number " + position.getAsInt() + " to group or order by.",
          "Write the expression.");
    }
    return partsOfRow(
            position.isPresent() ? positions.get(position.getAsInt() - 1) : bind.apply(value))
        .stream()
        .map(part -> new Block.Order(part, Iterables.getLast(term).is("DESC")))
        .toList();
  }

  /** A row such as (a, b) sorts and groups as its parts do. */
  private static List<List<Node>> partsOfRow(List<Node> value) {
    return Nodes.commas(Nodes.bare(value)).stream().map(Nodes::bare).toList();
  }

  /**
   * Many keywords can also be columns, as in {@code INTERVAL 1 day} and {@code date '2020-01-01'}.
   */
  private static boolean isColumn(Node last, Token name, Node next) {
    return !name.parts().isEmpty()
        && Nodes.endsOperand(name)
        && !name.is("NULL", "TRUE", "FALSE")
        && !last.is("COLLATE", "IS")
        && !next.is("=>")
        && (!Nodes.endsOperand(last) || last.is("ESCAPE"))
        && !(next instanceof Token literal && literal.kind() == Token.Kind.LITERAL);
  }

  private Node column(Token name) {
    if (name.isStar()) {
      throw new Refusal(
          "An expression has the whole row " + name.text() + ".",
          "Name its columns, as in COUNT(t.id) or jsonb_build_object('id', t.id).");
    }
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
    binder.world().refuseUnsteady(name);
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
                    Lists.transform(
                        bind(inside.subList(first, end)), new Aggregates(binder)::withAllDigits),
                    inside.subList(end, inside.size())))));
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
        Nodes.commas(nodes.subList(Math.min(2, order), order)).stream()
            .flatMap(value -> partsOfRow(bind(value)).stream())
            .toList(),
        Nodes.commas(nodes.subList(Math.min(order + 2, nodes.size()), nodes.size())).stream()
            .flatMap(term -> order(term, List.of(), this::bind).stream())
            .toList());
  }
}
