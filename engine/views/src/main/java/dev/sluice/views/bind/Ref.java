package dev.sluice.views.bind;

import dev.sluice.views.program.Field;
import dev.sluice.views.syntax.Node;
import dev.sluice.views.syntax.Nodes;
import java.util.List;
import java.util.Optional;

/** A column of one source. */
public record Ref(Source source, Field field) implements Node {
  /** The column that an expression consists of, if it does. */
  public static Optional<Ref> of(List<Node> expression) {
    List<Node> bare = Nodes.bare(expression);
    return bare.size() == 1 && bare.get(0) instanceof Ref ref ? Optional.of(ref) : Optional.empty();
  }

  public boolean nullable() {
    return field.nullable() || source.left();
  }

  public String sql() {
    return source.alias() + "." + source.relation().dialect().name(field);
  }

  @Override
  public String toString() {
    return source.name() + "." + field.name();
  }
}
