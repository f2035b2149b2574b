package dev.sluice.views.compile;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.views.bind.Printer;
import dev.sluice.views.syntax.Node;
import dev.sluice.views.syntax.Nodes;
import dev.sluice.views.syntax.Query;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The expressions that a private table is to hold, each once. */
final class Columns {
  private final Map<String, List<Node>> expressions = new LinkedHashMap<>();

  /** Returns its position. */
  @CanIgnoreReturnValue
  int add(List<Node> expression) {
    expressions.putIfAbsent(text(expression), Nodes.bare(expression));
    return indexOf(expression);
  }

  int indexOf(List<Node> expression) {
    return Iterables.indexOf(expressions.keySet(), text(expression)::equals);
  }

  List<String> names() {
    return IntStream.range(0, expressions.size()).mapToObj(i -> "c" + i).toList();
  }

  List<Query.Item> items() {
    return Streams.zip(expressions.values().stream(), names().stream(), Query.Item::new).toList();
  }

  private static String text(List<Node> expression) {
    return Printer.MARKED.print(Nodes.bare(expression));
  }
}
