package dev.sluice.views.bind;

import dev.sluice.core.problem.Refusal;
import dev.sluice.views.dialect.ViewDialect;
import dev.sluice.views.program.Field;
import dev.sluice.views.syntax.Lexer;
import dev.sluice.views.syntax.Node;
import dev.sluice.views.syntax.Nodes;
import dev.sluice.views.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the calls of aggregate functions, and fixes what SQL leaves open in them. */
record Aggregates(Binder binder) {
  private static final Pattern OTHERS =
      Pattern.compile(
          "STD|STDDEV(_POP|_SAMP)?|VARIANCE|VAR_(POP|SAMP)|BIT_(AND|OR|XOR)|JSON_OBJECTAGG|ST_COLLECT");

  /** Empty for any other function. Takes what stands in the parentheses of a FILTER, or nothing. */
  Optional<List<Node>> bind(Token name, List<Node> inside, List<Node> filter) {
    if (OTHERS.matcher(name.keyword()).matches()) {
      throw new Refusal(
          name.keyword() + " is not kept live.", "Compute it from COUNT, SUM, AVG, MIN and MAX.");
    }
    List<Node> condition = filter.stream().skip(1).toList();
    if (name.is("COUNT", "SUM", "AVG", "MIN", "MAX")
        || dialect().lists().contains(name.keyword())) {
      return Optional.of(List.of(aggregate(name.keyword(), inside, condition)));
    }
    if (name.is("BOOL_AND", "EVERY", "BOOL_OR") && !binder.isMySql()) {
      return Optional.of(
          Nodes.around(
              "(_ = 1)",
              List.of(
                  aggregate(
                      name.is("BOOL_OR") ? "MAX" : "MIN",
                      Nodes.around("CAST((_) AS integer)", inside),
                      condition))));
    }
    return name.is("JSON_ARRAYAGG") && binder.isMySql()
        ? Optional.of(jsonArray(aggregate("GROUP_CONCAT", inside, condition)))
        : Optional.empty();
  }

  /**
   * Inside a function, MySQL gives the MIN or MAX of a FLOAT a DOUBLE's digits, but only a FLOAT's
   * room.
   */
  Node withAllDigits(Node argument) {
    return argument instanceof Block.Aggregate call
            && call.name().matches("MIN|MAX")
            && binder.isMySql()
            && !binder.world().isMariaDb()
            && typeOf(call.arguments().get(0)).typed("float")
        ? call.withArguments(List.of(Nodes.around("(_) * 1e0", call.arguments().get(0))))
        : argument;
  }

  private Block.Aggregate aggregate(String name, List<Node> inside, List<Node> condition) {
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
    boolean lists = dialect().lists().contains(name);
    if (list.isEmpty()
        || (!lists
            && (end < inside.size()
                || (arguments.size() > 1
                    && !(distinct && name.equals("COUNT") && binder.isMySql()))))) {
      throw new Refusal(name + " has the wrong arguments.", "Give it one expression.");
    }
    List<Node> filter = binder.bind(condition);
    if (lists) {
      UnaryOperator<List<Node>> guarded =
          value ->
              filter.isEmpty() || Ref.of(value).isPresent() || Block.refs(value).isEmpty()
                  ? value
                  : onlyWhere(filter, value);
      List<List<Node>> values = arguments.stream().map(guarded).toList();
      return new Block.Aggregate(
          name,
          distinct,
          values,
          order(inside.subList(Math.min(end + 2, tail), tail), values, distinct, guarded),
          inside.subList(tail, inside.size()),
          filter);
    }
    if (!filter.isEmpty()) {
      arguments = List.of(onlyWhere(filter, star ? Lexer.split("1") : arguments.get(0)));
    }
    Block.Aggregate call =
        new Block.Aggregate(
            name,
            distinct,
            name.equals("COUNT") ? arguments : List.of(steady(name, arguments.get(0))),
            List.of(),
            List.of(),
            List.of());
    if (name.matches("MIN|MAX") && !binder.isMySql()) {
      // An index can give the least value of types for which PostgreSQL has no MIN to prove it by.
      var unused = binder.world().typeOf(List.of(call));
    }
    return call;
  }

  /** A value is computed for each row, and may fail on one that the filter leaves out. */
  private static List<Node> onlyWhere(List<Node> filter, List<Node> value) {
    return Stream.concat(
            Nodes.around("CASE WHEN (_)", filter).stream(),
            Nodes.around("THEN (_) END", value).stream())
        .toList();
  }

  /**
   * Values that the user's order leaves tied come in their own order, and then in that of their
   * bytes.
   */
  private List<Block.Order> order(
      List<Node> written,
      List<List<Node>> arguments,
      boolean distinct,
      UnaryOperator<List<Node>> guarded) {
    List<Block.Order> order = new ArrayList<>();
    Nodes.commas(written)
        .forEach(
            term ->
                order.addAll(
                    Expressions.order(
                        term, arguments, value -> guarded.apply(binder.bind(value)))));
    // PostgreSQL sorts distinct values itself, and by nothing else.
    if (binder.isMySql() || !distinct) {
      arguments.stream()
          .filter(value -> Ref.of(value).filter(ref -> !ref.field().holdsShapes()).isPresent())
          .forEach(value -> order.add(new Block.Order(value, false)));
      arguments.forEach(
          value -> order.add(new Block.Order(Block.Aggregate.bytesOf(value, dialect()), false)));
    }
    return order;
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
          function
              + " is kept only of exact numbers, since one of floating-point numbers depends on the order of the rows.",
          "Convert the value first, as in " + function + "(CAST(x AS DECIMAL(20,4))).");
    }
    boolean divides = Block.within(argument, Token.class).stream().anyMatch(token -> token.is("/"));
    if (divides && function.equals("AVG") && type.type().equals("numeric")) {
      throw new Refusal(
          "The digits of an AVG of quotients depend on every row.",
          "Give them a scale, as in AVG(CAST(a / b AS numeric(20,6))).");
    }
    if (divides && type.typed("decimal")) {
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
        List.of(call.withArguments(List.of(element))));
  }

  private Field typeOf(List<Node> value) {
    return Ref.of(value).map(Ref::field).orElseGet(() -> binder.world().typeOf(value));
  }

  private ViewDialect dialect() {
    return binder.world().dialect();
  }
}
