package dev.sluice.views.compile;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.sluice.core.problem.Refusal;
import dev.sluice.views.bind.Printer;
import dev.sluice.views.syntax.Node;
import dev.sluice.views.syntax.Nodes;
import dev.sluice.views.syntax.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The expressions that a private table is to hold, each once. */
final class Columns {
  private final List<List<Node>> expressions = new ArrayList<>();

  void add(List<Node> expression) {
    if (Nodes.commas(Nodes.bare(expression)).size() > 1) {
      throw new Refusal(
          "An aggregate or a ranked SELECT has a row of several values in parentheses.",
          "Make one value of them, as with concat_ws or jsonb_build_array.");
    }
    if (indexOf(expression) < 0) {
      expressions.add(Nodes.bare(expression));
    }
  }

  /** Compares them as they print now, since a subquery may gain a condition. */
  int indexOf(List<Node> expression) {
    String wanted = text(expression);
    return Iterables.indexOf(expressions, held -> text(held).equals(wanted));
  }

  List<String> names() {
    return IntStream.range(0, expressions.size()).mapToObj(i -> "c" + i).toList();
  }

  List<Query.Item> items() {
    return Streams.zip(expressions.stream(), names().stream(), Query.Item::new).toList();
  }

  private static String text(List<Node> expression) {
    return Printer.MARKED.print(Nodes.bare(expression));
  }
}
