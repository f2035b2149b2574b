package dev.sluice.rules.term;

import dev.sluice.rules.syntax.Syntax;
import java.util.List;

/**
 * A part of a rule, both as it is written and as it is compiled.
 *
 * @param syntax how it is written
 * @param term what it computes
 * @param arguments the parts directly inside it
 */
public record Part(Syntax syntax, Term term, List<Part> arguments) {
  /** The name of its function or operator. It is empty for a column or a constant. */
  public String function() {
    return syntax instanceof Syntax.Call call ? call.name() : "";
  }

  /** Whether it calls this function, at any depth. */
  public boolean calls(String function) {
    return function().equals(function)
        || arguments.stream().anyMatch(argument -> argument.calls(function));
  }

  /** Whether it names a column, at any depth. */
  public boolean readsColumns() {
    return syntax instanceof Syntax.Name || arguments.stream().anyMatch(Part::readsColumns);
  }
}
