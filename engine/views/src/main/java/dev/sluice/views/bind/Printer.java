package dev.sluice.views.bind;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.sluice.core.pipeline.Account;
import dev.sluice.views.syntax.Node;
import dev.sluice.views.syntax.Nodes;
import dev.sluice.views.syntax.Query;
import dev.sluice.views.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Prints resolved expressions as SQL. */
public enum Printer {
  /** With a mark in place of each table, which {@link #MARK} finds. */
  MARKED,
  /** With each derived table as its SELECT. */
  PROOF;

  /**
   * Its groups are a relation's number, and what follows the table's name: an alias, and any hint.
   */
  public static final Pattern MARK = Pattern.compile("\3(\\d+)( \\w+)([^\3]*)\3");

  /** Takes an index hint, or nothing. */
  public static String mark(Relation relation, String alias, String hint) {
    return "\3" + relation.number() + " " + alias + hint + "\3";
  }

  public String table(Source source) {
    return this == MARKED
        ? mark(source.relation(), source.alias(), "")
        : source.relation().proof() + " " + source.alias();
  }

  public String print(List<Node> nodes) {
    StringBuilder text = new StringBuilder();
    for (Node node : nodes) {
      // A space before its parenthesis would turn a function's name into a column's.
      text.append(text.isEmpty() || node instanceof Node.Paren ? "" : " ").append(print(node));
    }
    return text.toString();
  }

  public String all(List<List<Node>> conjuncts) {
    return conjuncts.isEmpty()
        ? "TRUE"
        : conjuncts.stream().map(each -> "(" + print(each) + ")").collect(joining(" AND "));
  }

  /** Takes whether the columns are to have their names. */
  public String select(Block block, boolean named) {
    StringBuilder sql = new StringBuilder(block.distinct() ? "SELECT DISTINCT " : "SELECT ");
    List<String> names =
        Streams.mapWithIndex(
                block.items().stream(),
                (item, i) -> block.dialect().base().quote(named ? item.name() : "_item" + i))
            .toList();
    sql.append(
        Streams.zip(
                block.items().stream(),
                names.stream(),
                (item, name) -> print(item.value()) + " AS " + name)
            .collect(joining(", ")));
    for (Source source : block.sources()) {
      boolean first = source.equals(block.sources().get(0));
      sql.append(first ? " FROM " : source.left() ? " LEFT JOIN " : " JOIN ").append(table(source));
      sql.append(first ? "" : " ON " + all(source.on()));
    }
    sql.append(" WHERE ").append(all(block.where()));
    boolean mySql = block.dialect().base().kind() == Account.Kind.MYSQL;
    List<String> groups = new ArrayList<>(Lists.transform(block.groupBy(), this::term));
    if (!mySql && !groups.isEmpty()) {
      // PostgreSQL knows what follows from a primary key, but not from an equality.
      new Dependencies(block).check().forEach(ref -> groups.add(ref.sql()));
    }
    sql.append(clause(" GROUP BY ", groups));
    if (!block.having().isEmpty()) {
      sql.append(" HAVING ")
          .append(
              print(
                  mySql
                      ? byNames(
                          block.having(), Lists.transform(block.items(), Query.Item::value), names)
                      : block.having()));
    }
    return sql
        + order(block.orderBy())
        + (block.limit().isEmpty() ? "" : " LIMIT " + print(block.limit()));
  }

  /**
   * MySQL's HAVING cannot read a column that is neither selected nor grouped by, so it names the
   * items that do.
   */
  private static List<Node> byNames(List<Node> having, List<List<Node>> items, List<String> names) {
    List<Node> nodes = new ArrayList<>();
    for (int i = 0; i < having.size(); i++) {
      int call = items.indexOf(having.subList(i, Math.min(i + 2, having.size())));
      if (call >= 0 && i + 1 < having.size() && having.get(i + 1) instanceof Node.Paren) {
        nodes.add(Token.symbol(names.get(call)));
        i++;
      } else if (having.get(i) instanceof Node.Paren paren) {
        int item = items.indexOf(paren.inside());
        nodes.add(
            new Node.Paren(
                item >= 0
                    ? List.of(Token.symbol(names.get(item)))
                    : byNames(paren.inside(), items, names)));
      } else {
        nodes.add(having.get(i));
      }
    }
    return nodes;
  }

  private String print(Node node) {
    if (node instanceof Token token) {
      return token.text();
    }
    if (node instanceof Ref ref) {
      return ref.sql();
    }
    if (node instanceof Block block) {
      return "(" + select(block, false) + ")";
    }
    if (node instanceof Block.Aggregate call) {
      String arguments =
          call.arguments().isEmpty()
              ? "*"
              : call.arguments().stream().map(this::print).collect(joining(", "));
      return "%s(%s%s%s %s)"
              .formatted(
                  call.name(),
                  call.distinct() ? "DISTINCT " : "",
                  arguments,
                  order(call.order()),
                  print(call.tail()))
          + (call.filter().isEmpty() ? "" : " FILTER (WHERE " + print(call.filter()) + ")");
    }
    if (node instanceof Block.Rank rank) {
      return "ROW_NUMBER() OVER ("
          + clause("PARTITION BY ", rank.partition().stream().map(this::term).toList())
          + order(rank.order())
          + ")";
    }
    return "(" + print(((Node.Paren) node).inside()) + ")";
  }

  private String order(List<Block.Order> order) {
    return clause(
        " ORDER BY ",
        order.stream()
            .map(term -> term(term.value()) + (term.descending() ? " DESC" : ""))
            .toList());
  }

  /** A bare number would be read as a position, and PostgreSQL refuses any other constant. */
  private String term(List<Node> value) {
    return Nodes.bare(value).size() == 1
            && Nodes.bare(value).get(0) instanceof Token token
            && (token.kind() == Token.Kind.LITERAL || token.is("NULL", "TRUE", "FALSE"))
        ? "0 + 0"
        : print(value);
  }

  private static String clause(String start, List<String> terms) {
    return terms.isEmpty() ? "" : start + String.join(", ", terms);
  }
}
