package dev.sluice.rules.compile;

import dev.sluice.core.pipeline.Spelling;
import dev.sluice.core.schema.Column;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.function.FunctionTable;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.syntax.Syntax;
import dev.sluice.rules.term.ColumnTerms;
import dev.sluice.rules.term.Literals;
import dev.sluice.rules.term.Part;
import dev.sluice.rules.term.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;

/** Gives each name in a rule its meaning, and each part its type. */
final class Binder {
  private final Server server;
  private final List<Column> columns;
  private final FunctionTable functions;
  private final SortedSet<Integer> read = new TreeSet<>();

  Binder(Server server, List<Column> columns, FunctionTable functions) {
    this.server = server;
    this.columns = columns;
    this.functions = functions;
  }

  /**
   * Binds a whole rule. A one-word value that names no column may be text whose quotes YAML
   * removed.
   */
  Part bindRule(Syntax syntax, boolean condition) {
    return syntax instanceof Syntax.Name name
        ? new Part(name, column(name.name(), !condition), List.of())
        : bind(syntax);
  }

  private Part bind(Syntax syntax) {
    if (syntax instanceof Syntax.Name name) {
      return new Part(name, column(name.name(), false), List.of());
    }
    if (syntax instanceof Syntax.Literal literal) {
      return new Part(literal, Literals.term(literal, server), List.of());
    }
    Syntax.Call call = (Syntax.Call) syntax;
    Function<List<Part>, Term> function = functions.named(call.name(), call.arguments().size());
    List<Part> arguments = new ArrayList<>();
    for (Syntax argument : call.arguments()) {
      arguments.add(bind(argument));
    }
    return new Part(call, function.apply(arguments), arguments);
  }

  List<Integer> columnsRead() {
    return List.copyOf(read);
  }

  private Term column(String name, boolean mayBeText) {
    int index = Column.indexOf(columns, name);
    if (index >= 0) {
      read.add(index);
      return ColumnTerms.term(index, columns.get(index), server);
    }
    FunctionTable.refuseIfUnsteady(name.toUpperCase(Locale.ROOT));
    String hint = Spelling.hint(name, Column.names(columns));
    throw InvalidRule.unknownColumn(
        name,
        hint.endsWith("?") || !mayBeText
            ? hint
            : hint + " If you meant text, YAML drops outer quotes: write \"'" + name + "'\".");
  }
}
