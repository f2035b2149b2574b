package dev.sluice.views.syntax;

import dev.sluice.core.problem.Refusal;
import java.util.ArrayList;
import java.util.List;

/** Reads a FROM clause into its tables, in their order. */
record Joins(Parser parser) {
  private static final String[] JOINING = {
    ",", "JOIN", "STRAIGHT_JOIN", "INNER", "CROSS", "LEFT", "RIGHT", "OUTER", "NATURAL", "FULL"
  };

  List<Query.From> read(List<Node> nodes) {
    List<Query.From> tables = new ArrayList<>();
    int at = 0;
    while (at < nodes.size()) {
      int start = at;
      while (isJoining(nodes, at)) {
        at++;
      }
      List<Node> kind = nodes.subList(start, at);
      if (Nodes.find(kind, "RIGHT", "FULL", "NATURAL") >= 0) {
        throw new Refusal(
            Nodes.show(kind) + " is not kept live.", "Write it with JOIN or LEFT JOIN, and ON.");
      }
      start = at;
      while (at < nodes.size() && !isJoining(nodes, at)) {
        at++;
      }
      tables.addAll(
          joined(nodes.subList(start, at), Nodes.find(kind, "LEFT") >= 0, tables.isEmpty()));
    }
    return tables;
  }

  /** LEFT and RIGHT are also functions. */
  private static boolean isJoining(List<Node> nodes, int at) {
    return at < nodes.size()
        && nodes.get(at).is(JOINING)
        && (!nodes.get(at).is("LEFT", "RIGHT", "FULL")
            || (at + 1 < nodes.size() && nodes.get(at + 1).is("JOIN", "OUTER")));
  }

  private List<Query.From> joined(List<Node> nodes, boolean left, boolean first) {
    int end = Nodes.find(nodes, "ON", "USING");
    List<Node> table = end < 0 ? nodes : nodes.subList(0, end);
    List<Node> on = List.of();
    List<String> using = List.of();
    if (end >= 0 && nodes.get(end).is("ON") && end + 1 < nodes.size() && !first) {
      on = parser.expression(nodes.subList(end + 1, nodes.size()));
    } else if (end >= 0
        && end + 2 == nodes.size()
        && nodes.get(end + 1) instanceof Node.Paren list
        && !first) {
      using = Parser.names(list);
    } else if (end >= 0 || table.isEmpty() || (left && first)) {
      throw Parser.unexpected(nodes, "Write JOIN database.table alias ON condition.");
    }
    List<Node> alias =
        table.subList(table.size() > 1 && table.get(1).is("AS") ? 2 : 1, table.size());
    if (alias.size() > 1) {
      throw Parser.unexpected(
          alias, "Write only the table and its alias. Sluice chooses the indexes.");
    }
    if (table.get(0) instanceof Token name && !name.parts().isEmpty()) {
      return List.of(
          parser.table(name, alias.isEmpty() ? name.name() : Parser.name(alias), left, on, using));
    }
    if (table.get(0) instanceof Node.Paren paren
        && Parser.isQuery(paren.inside())
        && !alias.isEmpty()) {
      return List.of(
          new Query.From(null, parser.query(paren.inside()), Parser.name(alias), left, on, using));
    }
    if (table.get(0) instanceof Node.Paren paren
        && !Parser.isQuery(paren.inside())
        && first
        && alias.isEmpty()) {
      return read(paren.inside());
    }
    throw Parser.unexpected(
        table, "Give a derived table an alias, and write a nested join as a derived table.");
  }
}
