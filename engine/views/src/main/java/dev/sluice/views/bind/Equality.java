package dev.sluice.views.bind;

import static java.util.stream.Collectors.joining;

import dev.sluice.views.syntax.Node;
import dev.sluice.views.syntax.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A condition that one column equals another, by which rows of one table find those of the other.
 */
public record Equality(Ref own, Ref other, String operator) {
  /** Those among some conjuncts, each in both directions. */
  public static List<Equality> in(List<List<Node>> conjuncts) {
    List<Equality> found = new ArrayList<>();
    for (List<Node> nodes : conjuncts) {
      if (nodes.size() == 3 && nodes.get(1) instanceof Token operator && operator.is("=", "<=>")) {
        Ref one = Ref.of(nodes.subList(0, 1)).orElse(null);
        Ref two = Ref.of(nodes.subList(2, 3)).orElse(null);
        // The NULLs of a row that a left join has not found are in no table.
        if (one != null
            && two != null
            && (operator.is("=") || !(one.source().left() || two.source().left()))) {
          found.add(new Equality(one, two, operator.text()));
          found.add(new Equality(two, one, operator.text()));
        }
      }
    }
    return found;
  }

  /** The columns that some conjuncts equate with a literal of their own kind. */
  public static Set<Ref> constants(List<List<Node>> conjuncts) {
    Set<Ref> found = new HashSet<>();
    for (List<Node> nodes : conjuncts) {
      if (nodes.size() == 3
          && nodes.get(0) instanceof Ref ref
          && nodes.get(1).is("=")
          && nodes.get(2) instanceof Token literal
          && literal.text().matches(ref.field().holdsExactNumbers() ? "\\d+" : "'.*")) {
        found.add(ref);
      }
    }
    return found;
  }

  public static String sql(List<Equality> all) {
    return all.stream().map(each -> each.sql(each.other.sql())).collect(joining(" AND "));
  }

  /**
   * With another expression for the other column's value, and in a form that an index on its own
   * serves.
   */
  public String sql(String value) {
    return own.sql()
        + " "
        + operator
        + " "
        + value
        + implied(value).map(condition -> " AND " + condition).orElse("");
  }

  /** Adds to some conjuncts what the indexes that serve their equalities need. */
  public static void addImplied(List<List<Node>> conjuncts) {
    in(conjuncts).stream()
        .filter(each -> !each.own.source().equals(each.other.source()))
        .flatMap(each -> each.implied(each.other.sql()).stream())
        .map(condition -> List.<Node>of(Token.symbol(condition)))
        .filter(condition -> !conjuncts.contains(condition))
        .forEach(conjuncts::add);
  }

  public Equality reversed() {
    return new Equality(other, own, operator);
  }

  private Optional<String> implied(String value) {
    return own.source().relation().dialect().implied(own.field(), own.sql(), other.field(), value);
  }

  /** Whether a value of the other column finds at most one value of its own. */
  public boolean exact() {
    return own.field().comparesLike(other.field());
  }
}
