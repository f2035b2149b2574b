package dev.sluice.rules.user;

import dev.sluice.core.format.StoredJson;
import dev.sluice.core.plan.Plan;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.RuleFailure;
import dev.sluice.rules.RuleFunction;
import dev.sluice.rules.function.FunctionTable;
import dev.sluice.rules.server.Facts;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.syntax.RuleParser;
import dev.sluice.rules.syntax.Syntax;
import dev.sluice.rules.term.Evaluator;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.user.FunctionJars.Installed;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Adds the user's functions to the built-in ones. A plan's records are cleaned by the function
 * version that the plan names or by a later one, never an earlier. A later version leads to a new
 * plan, whose reconcile repairs those rows.
 */
public final class UserFunctions {

  private final FunctionJars jars;
  private final Facts facts;
  private final JavaValues values;

  public UserFunctions(FunctionJars jars, Facts facts) {
    this.jars = jars;
    this.facts = facts;
    this.values = new JavaValues(new Server(facts));
  }

  /**
   * For a plan that is made already, the functions are those that it declares. Of a built-in
   * function that the source lacks, a plan notes only a version.
   */
  public void addTo(FunctionTable table) {
    if (facts.settled()) {
      facts
          .startingWith(Plan.USER_FUNCTION)
          .forEach(
              (name, noted) -> {
                if (noted.startsWith("{")) {
                  addNoted(table, name, StoredJson.read(noted, Declaration.class));
                }
              });
    } else {
      jars.functions().forEach((name, installed) -> addInstalled(table, name, installed));
    }
  }

  private void addInstalled(FunctionTable table, String name, Installed installed) {
    if (table.has(name) || !isCallable(name)) {
      throw new InvalidRule(
          "%s names its function %s, which is built in or cannot be a function's name."
              .formatted(installed.function().getClass().getName(), name),
          "Rename it, with letters, digits and _, or remove it from "
              + FunctionJars.VARIABLE
              + ".");
    }
    Declaration declared = installed.declaration();
    int count = declared.parameters().size();
    table.add(
        name,
        count,
        count,
        arguments -> {
          facts.note(Plan.USER_FUNCTION + name, StoredJson.write(declared));
          return call(name, installed.function(), declared, arguments);
        });
  }

  private void addNoted(FunctionTable table, String name, Declaration noted) {
    int count = noted.parameters().size();
    table.add(
        name,
        count,
        count,
        arguments -> {
          Installed installed = atLeast(name, noted.version());
          if (installed.declaration().hasTypesOf(noted)) {
            return call(name, installed.function(), noted, arguments);
          }
          Evaluator outdated =
              row -> {
                throw new RuleFailure(name + " has changed its types since this row was read.");
              };
          return new Term(values.type(noted.result()), outdated, 1, null, Map.of());
        });
  }

  /** A jar that was missing is found as soon as it is installed, with no restart. */
  private Installed atLeast(String name, int version) {
    return among(jars.functions(), name, version)
        .or(() -> among(jars.readAgain(), name, version))
        .orElseThrow(
            () ->
                new InvalidRule(
                    "This process lacks the function %s, in version %d or later, among the jars of %s."
                        .formatted(name, version, FunctionJars.VARIABLE),
                    "Install the bridge's jars there too."));
  }

  private static Optional<Installed> among(Map<String, Installed> all, String name, int version) {
    return Optional.ofNullable(all.get(name))
        .filter(installed -> installed.declaration().version() >= version);
  }

  private Term call(String name, RuleFunction function, Declaration declared, List<Term> given) {
    List<Term> inputs =
        IntStream.range(0, given.size())
            .mapToObj(i -> values.argument(given.get(i), declared.parameters().get(i)))
            .toList();
    Evaluator[] codes = Term.codes(inputs);
    Evaluator call =
        row -> {
          List<Object> arguments = new ArrayList<>(codes.length);
          for (int i = 0; i < codes.length; i++) {
            Object value = codes[i].of(row);
            if (value == null) {
              return null;
            }
            arguments.add(JavaValues.toJava(value, declared.parameters().get(i)));
          }
          Object result = apply(name, function, arguments);
          return result == null ? null : JavaValues.fromJava(result, declared.result(), name);
        };
    return Term.computed(values.type(declared.result()), inputs, call);
  }

  private static @Nullable Object apply(
      String name, RuleFunction function, List<Object> arguments) {
    try {
      return function.apply(arguments);
    } catch (RuleFailure e) {
      throw new RuleFailure(name + " failed: " + e.getMessage());
    } catch (OutOfMemoryError e) {
      // Running out of memory is not the row's fault, so it must not become a reject.
      throw e;
    } catch (Exception | Error e) {
      throw new RuleFailure(name + " threw " + e.getClass().getName() + ".");
    }
  }

  /** The parser has forms of its own for keywords, casts and aggregates. */
  private static boolean isCallable(String name) {
    try {
      return name.matches("[A-Z][A-Z0-9_]*")
          && RuleParser.parse(name + "(1)", Set.of()) instanceof Syntax.Call call
          && call.name().equals(name);
    } catch (InvalidRule e) {
      return false;
    }
  }
}
