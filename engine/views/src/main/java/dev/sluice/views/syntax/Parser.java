package dev.sluice.views.syntax;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Reads one SELECT. The server finds the mistakes within its expressions. */
public final class Parser {
  private static final String[] CLAUSES = {"FROM", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT"};
  private static final Pattern UNIT =
      Pattern.compile("((MICROSECOND|SECOND|MINUTE|HOUR|DAY|WEEK|MONTH|QUARTER|YEAR)_?)+");

  /**
   * A SELECT, and what it mentions.
   *
   * @param words every name in it, in lower case
   * @param starred the tables that it reads by a {@code *}
   */
  public record Parsed(
      Query query, Set<TableName> tables, Set<String> words, Set<TableName> starred) {}

  private final Function<TableName, Optional<String>> definitions;
  private final Grammar grammar;
  private final Set<TableName> expanding = new HashSet<>();
  private final Set<TableName> tables = new LinkedHashSet<>();
  private final Set<String> words = new HashSet<>();
  private Map<String, Query> withs = Map.of();
  private final Set<TableName> starred = new HashSet<>();

  private Parser(Grammar grammar, Function<TableName, Optional<String>> definitions) {
    this.grammar = grammar;
    this.definitions = definitions;
  }

  /** Takes the SELECT of each name that is to be read as a derived table. */
  public static Parsed parse(
      String sql, Grammar grammar, Function<TableName, Optional<String>> definitions) {
    Parser parser = new Parser(grammar, definitions);
    Query query = parser.statement(sql);
    return new Parsed(query, parser.tables, parser.words, parser.starred);
  }

  static boolean isQuery(List<Node> nodes) {
    List<Node> bare = Nodes.bare(nodes);
    return !bare.isEmpty()
        && (bare.get(0).is("SELECT", "WITH") || (bare.size() > 1 && bare.get(1).is("UNION")));
  }

  static Refusal unexpected(List<Node> rest, String remedy) {
    return new Refusal(
        rest.isEmpty()
            ? "The SELECT lacks a part."
            : "The SELECT cannot be read at: " + Ascii.truncate(Nodes.show(rest), 40, "..."),
        remedy);
  }

  private Query statement(String sql) {
    List<Node> nodes = Lexer.split(sql, grammar);
    if (!nodes.isEmpty() && Iterables.getLast(nodes).is(";")) {
      nodes = nodes.subList(0, nodes.size() - 1);
    }
    if (!isQuery(nodes)) {
      throw new Refusal("A view is one SELECT that only reads.", "Start it with SELECT or WITH.");
    }
    survey(nodes);
    return query(nodes);
  }

  private void survey(List<Node> nodes) {
    for (int i = 0; i < nodes.size(); i++) {
      if (nodes.get(i) instanceof Node.Paren paren) {
        survey(paren.inside());
      } else if (nodes.get(i) instanceof Token token) {
        Functions.check(token, i + 1 < nodes.size() ? nodes.get(i + 1) : null, grammar);
        token.parts().forEach(part -> words.add(part.toLowerCase(Locale.ROOT)));
      }
    }
  }

  Query query(List<Node> written) {
    Map<String, Query> outer = withs;
    List<Node> nodes = afterWith(Nodes.bare(written));
    List<Query.Select> branches = new ArrayList<>();
    boolean distinct = false;
    while (true) {
      int union = Nodes.find(nodes, "UNION");
      List<Node> branch = union < 0 ? nodes : nodes.subList(0, union);
      if (!branch.isEmpty()
          && branch.get(0) instanceof Node.Paren paren
          && (branch.size() == 1 || branch.get(1).is("ORDER"))
          && Nodes.find(branch, "LIMIT") < 0) {
        requirePlainEnd(branch, List.of());
        branches.addAll(query(paren.inside()).branches());
      } else {
        branches.add(select(branch));
      }
      if (distinct) {
        branches = new ArrayList<>(List.of(distinct(branches)));
      }
      if (union < 0) {
        withs = outer;
        return new Query(List.copyOf(branches), List.of());
      }
      nodes = nodes.subList(union + 1, nodes.size());
      distinct = Nodes.find(nodes, "ALL") != 0;
      nodes = nodes.subList(Nodes.find(nodes, "ALL", "DISTINCT") == 0 ? 1 : 0, nodes.size());
    }
  }

  private static Query.Select distinct(List<Query.Select> branches) {
    return new Query.Select(
        true,
        List.of(new Query.Item(List.of(Token.symbol("*")), "*")),
        List.of(
            new Query.From(
                null,
                new Query(List.copyOf(branches), List.of()),
                "union",
                false,
                List.of(),
                List.of())),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of());
  }

  private List<Node> afterWith(List<Node> nodes) {
    int at = 0;
    while (at + 3 < nodes.size() && nodes.get(at).is(at == 0 ? "WITH" : ",")) {
      if (nodes.get(at + 1).is("RECURSIVE")) {
        throw new Refusal(
            "WITH RECURSIVE cannot be kept live: one change can reach any row.",
            "Join the table to itself once for each level.");
      }
      String name = name(nodes.subList(at + 1, at + 2));
      List<String> names = nodes.get(at + 2) instanceof Node.Paren paren ? names(paren) : List.of();
      at += names.isEmpty() ? 2 : 3;
      boolean as = at < nodes.size() && nodes.get(at).is("AS");
      while (at + 1 < nodes.size() && nodes.get(at + 1).is("NOT", "MATERIALIZED")) {
        at++;
      }
      if (at + 1 >= nodes.size() || !as || !(nodes.get(at + 1) instanceof Node.Paren body)) {
        throw unexpected(nodes.subList(at, nodes.size()), "Write WITH name AS (SELECT ...).");
      }
      Query query = new Query(query(body.inside()).branches(), names);
      withs = new HashMap<>(withs);
      withs.put(name.toLowerCase(Locale.ROOT), query);
      at += 2;
    }
    return nodes.subList(at, nodes.size());
  }

  private Query.Select select(List<Node> nodes) {
    if (Nodes.find(nodes, "SELECT") != 0) {
      throw unexpected(nodes, "Write a SELECT there.");
    }
    if (Nodes.find(nodes, "EXCEPT", "INTERSECT") >= 0) {
      throw new Refusal("EXCEPT and INTERSECT are not kept live.", "Use NOT EXISTS or EXISTS.");
    }
    Map<String, List<Node>> clauses = new HashMap<>();
    List<Node> clause = new ArrayList<>();
    clauses.put("SELECT", clause);
    for (Node node : nodes.subList(1, nodes.size())) {
      if (node instanceof Token token && token.is(CLAUSES)) {
        clause = new ArrayList<>();
        if (clauses.put(token.keyword(), clause) != null) {
          throw new Refusal(
              "The SELECT has " + token.keyword() + " twice.",
              "Keep one, and put a subquery in parentheses.");
        }
      } else if (!clause.isEmpty() || !node.is("BY")) {
        clause.add(node);
      }
    }
    if (clauses.values().stream().anyMatch(List::isEmpty)) {
      throw unexpected(List.of(), "Complete the clause that is empty.");
    }
    if (!clauses.containsKey("FROM")) {
      throw new Refusal(
          "A SELECT has no FROM.", "Write the value in its place, or keep it in a table.");
    }
    Function<String, List<Node>> raw = name -> clauses.getOrDefault(name, List.of());
    List<Node> list = raw.apply("SELECT");
    boolean distinct = list.get(0).is("DISTINCT", "DISTINCTROW");
    while (list.size() > 1
        && list.get(0)
            .is(
                "DISTINCT",
                "DISTINCTROW",
                "ALL",
                "STRAIGHT_JOIN",
                "SQL_NO_CACHE",
                "SQL_BIG_RESULT",
                "SQL_SMALL_RESULT")) {
      list = list.subList(1, list.size());
    }
    List<Query.Item> items = Nodes.commas(list).stream().map(this::item).toList();
    List<Query.From> from = new Joins(this).read(raw.apply("FROM"));
    items.forEach(item -> noteStar(item, from));
    requirePlainEnd(raw.apply("ORDER"), raw.apply("LIMIT"));
    return new Query.Select(
        distinct,
        items,
        from,
        expression(raw.apply("WHERE")),
        Nodes.commas(expression(raw.apply("GROUP"))),
        expression(raw.apply("HAVING")),
        Nodes.commas(expression(raw.apply("ORDER"))),
        raw.apply("LIMIT"));
  }

  private void noteStar(Query.Item item, List<Query.From> from) {
    if (item.value().size() == 1 && item.value().get(0) instanceof Token star && star.isStar()) {
      from.stream()
          .filter(table -> star.parts().isEmpty() || table.alias().equalsIgnoreCase(star.name()))
          .map(Query.From::table)
          .filter(Objects::nonNull)
          .forEach(starred::add);
    }
  }

  /** An ORDER BY without a LIMIT is left out, so no other clause may hide in it. */
  private static void requirePlainEnd(List<Node> order, List<Node> limit) {
    if (Nodes.find(order, "FETCH", "ROWS", "ROW") >= 0
        || Nodes.find(order.stream().skip(1).toList(), "OFFSET") >= 0
        || !Nodes.show(limit).matches("(?i)(\\d+((,| OFFSET) \\d+)?)?")) {
      throw new Refusal(
          "The SELECT ends in FETCH, OFFSET or a LIMIT that is no number.",
          "Write LIMIT in a subquery, and ROW_NUMBER anywhere else.");
    }
  }

  private Query.Item item(List<Node> nodes) {
    int last = nodes.size() - 1;
    if (last > 1 && nodes.get(last - 1).is("AS")) {
      return new Query.Item(
          expression(nodes.subList(0, last - 1)), name(nodes.subList(last, last + 1)));
    }
    if (nodes.get(last) instanceof Token token) {

      boolean unit = Nodes.find(nodes, "INTERVAL") >= 0 && UNIT.matcher(token.keyword()).matches();
      if (last == 0 && !token.parts().isEmpty()) {
        return new Query.Item(nodes, token.name());
      }
      if (last > 0
          && token.parts().size() == 1
          && !unit
          && !token.is("END")
          && Nodes.endsOperand(nodes.get(last - 1))) {
        return new Query.Item(expression(nodes.subList(0, last)), token.name());
      }
      // After these, a string is a part of the expression.
      if (last > 0
          && grammar == Grammar.MYSQL
          && token.text().matches("(?s)['\"].*")
          && Nodes.endsOperand(nodes.get(last - 1))
          && !nodes.get(last - 1).is("DATE", "TIME", "TIMESTAMP", "ESCAPE")
          && !(nodes.get(last - 1) instanceof Token before
              && before.kind() == Token.Kind.LITERAL)) {
        return new Query.Item(expression(nodes.subList(0, last)), name(List.of(token)));
      }
    }
    return new Query.Item(expression(nodes), grammar.nameOf(nodes));
  }

  /** With its subqueries read. */
  List<Node> expression(List<Node> nodes) {
    List<Node> read = new ArrayList<>();
    for (Node node : nodes) {
      if (node instanceof Node.Paren paren && isQuery(paren.inside())) {
        Set<TableName> before = Set.copyOf(starred);
        Query query = query(paren.inside());
        // EXISTS (SELECT * ...) reads no column, unless a derived table within it does.
        if (!read.isEmpty() && Iterables.getLast(read).is("EXISTS") && isFlat(query)) {
          starred.retainAll(before);
        }
        read.add(query);
      } else if (node.is("SELECT", "TABLE", "VALUES")) {
        throw unexpected(nodes, "Write a subquery as one SELECT in parentheses.");
      } else {
        read.add(
            node instanceof Node.Paren paren ? new Node.Paren(expression(paren.inside())) : node);
      }
    }
    return read;
  }

  private static boolean isFlat(Query query) {
    return query.branches().get(0).from().stream().allMatch(from -> from.derived() == null);
  }

  /** What a name under FROM stands for. */
  Query.From table(Token name, String alias, boolean left, List<Node> on, List<String> using) {
    Query with = name.parts().size() == 1 ? withs.get(name.name().toLowerCase(Locale.ROOT)) : null;
    if (with != null) {
      return new Query.From(null, with, alias, left, on, using);
    }
    if (name.parts().size() != 2) {
      throw new Refusal(
          "The SELECT names the table " + name.text() + " without its database.",
          "Write it as database.table.");
    }
    TableName table = new TableName(name.parts().get(0), name.name());
    Optional<String> definition = definitions.apply(table);
    if (definition.isEmpty()) {
      tables.add(table);
      return new Query.From(table, null, alias, left, on, using);
    }
    if (grammar != Grammar.MYSQL) {
      throw new Refusal(
          table
              + " is a view of the source, so its SELECT is in MySQL's SQL, and the target server would evaluate it.",
          "Write it as an entry with select, in the target's SQL.");
    }
    if (definition.get().isEmpty()) {
      throw new Refusal(
          "The source account may not see the SELECT of the view " + table + ".",
          "Grant it SHOW VIEW on that view.");
    }
    if (!expanding.add(table)) {
      throw new Refusal("The view " + table + " reads itself.", "Mend its definition.");
    }
    Query derived = statement(definition.get());
    expanding.remove(table);
    return new Query.From(null, derived, alias, left, on, using);
  }

  static List<String> names(Node.Paren list) {
    return Nodes.commas(list.inside()).stream().map(Parser::name).toList();
  }

  static String name(List<Node> nodes) {
    if (nodes.size() == 1 && nodes.get(0) instanceof Token token) {
      if (token.parts().size() == 1) {
        return token.name();
      }
      if (token.text().matches("'[^'\\\\]+'|\"[^\"\\\\]+\"")) {
        return token.text().substring(1, token.text().length() - 1);
      }
    }
    throw unexpected(nodes, "Write a name there.");
  }
}
