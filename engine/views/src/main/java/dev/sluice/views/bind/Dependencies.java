package dev.sluice.views.bind;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.core.problem.Refusal;
import dev.sluice.views.syntax.Node;
import dev.sluice.views.syntax.Nodes;
import dev.sluice.views.syntax.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Refuses a grouped SELECT that shows a column in which the rows of one group can differ. */
final class Dependencies {
  private final Block block;
  private final Set<Ref> fixed = new HashSet<>();
  private final Set<Source> fixedRows = new HashSet<>();
  private final Set<Ref> shown = new LinkedHashSet<>();

  Dependencies(Block block) {
    this.block = block;
  }

  /** Returns the columns that it shows and does not group by. */
  @CanIgnoreReturnValue
  List<Ref> check() {
    List<List<Node>> inner = new ArrayList<>(block.where());
    block.sources().stream()
        .filter(source -> !source.left())
        .forEach(source -> inner.addAll(source.on()));
    List<Equality> equalities = new ArrayList<>(Equality.in(inner));
    Set<Ref> constants = Equality.constants(inner);
    if (!block.groupBy().isEmpty()) {
      block.groupBy().forEach(key -> Ref.of(key).ifPresent(fixed::add));
      fixed.addAll(constants);
      int before = -1;
      while (before < (before = fixed.size() + fixedRows.size())) {
        follow(equalities);
      }
    }
    block.results().forEach(this::check);
    return shown.stream()
        .filter(ref -> block.sources().contains(ref.source()) && !isKey(List.of(ref)))
        .toList();
  }

  private void follow(List<Equality> equalities) {
    equalities.stream()
        .filter(each -> each.exact() && isFixed(each.other()))
        .forEach(each -> fixed.add(each.own()));
    for (Source source : block.sources()) {
      Set<Ref> known = new HashSet<>(fixed);
      // Whether a left join finds its row must not differ within the group either.
      if (source.left()
          && source.on().stream()
              .flatMap(each -> Block.refs(each).stream())
              .allMatch(ref -> ref.source().equals(source) || isFixed(ref))) {
        Equality.in(source.on()).stream()
            .filter(each -> each.exact() && !each.other().source().equals(source))
            .forEach(each -> known.add(each.own()));
        known.addAll(Equality.constants(source.on()));
      }
      if (source.relation().key().stream()
          .allMatch(field -> known.contains(new Ref(source, field)))) {
        fixedRows.add(source);
      }
    }
  }

  private boolean isFixed(Ref ref) {
    return fixed.contains(ref)
        || fixedRows.contains(ref.source())
        || !block.sources().contains(ref.source());
  }

  private void check(List<Node> expression) {
    for (List<Node> nodes : Nodes.commas(expression)) {
      for (int i = 0; i < nodes.size() && !isKey(nodes); i++) {
        Node node = nodes.get(i);
        if (i + 1 < nodes.size()
            && nodes.get(i + 1) instanceof Token cast
            && cast.kind() == Token.Kind.SUFFIX
            && isKey(nodes.subList(i, i + 2))) {
          continue;
        }
        if (node instanceof Ref || node instanceof Block) {
          for (Ref ref : isKey(List.of(node)) ? List.<Ref>of() : Block.refs(List.of(node))) {
            shown.add(ref);
            if (!isFixed(ref)) {
              throw new Refusal(
                  ref + " can differ between the rows of one group.",
                  "Add it to GROUP BY, or show MIN(" + ref + ").");
            }
          }
        } else if (!(node instanceof Block.Aggregate)
            && !(i > 0 && node instanceof Node.Paren && isKey(nodes.subList(i - 1, i + 1)))) {
          Block.parts(node).forEach(this::check);
        }
      }
    }
  }

  private boolean isKey(List<Node> expression) {
    return block.groupBy().stream()
        .map(Dependencies::spelling)
        .anyMatch(spelling(Nodes.bare(expression))::equals);
  }

  /** With its keywords in one letter case. */
  private static List<String> spelling(List<Node> nodes) {
    return nodes.stream()
        .map(
            node ->
                node instanceof Node.Paren paren
                    ? spelling(paren.inside()).toString()
                    : node instanceof Token token && !token.keyword().isEmpty()
                        ? token.keyword()
                        : Printer.MARKED.print(List.of(node)))
        .toList();
  }
}
