package dev.sluice.rules.function;

import dev.sluice.core.schema.SqlType;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.json.JsonStrings;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.syntax.Syntax;
import dev.sluice.rules.term.Coercions;
import dev.sluice.rules.term.Kind;
import dev.sluice.rules.term.Part;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.term.Type;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How the servers put a SQL value into JSON. They go by where it comes from as well as by its type:
 * a comparison gives true and not 1, and MariaDB nests the text that a JSON function gives.
 */
final class JsonValues {
  private static final Set<String> CONDITIONS =
      Set.of(
          ("=,<>,<,<=,>,>=,<=>,x IN,x BETWEEN,x AND,x OR,x XOR,!,IS TRUE,IS FALSE,IS NULL,ISNULL,"
                  + "x LIKE,x REGEXP,REGEXP_LIKE,JSON_VALID")
              .split(",", -1));

  /** What a value's text becomes. */
  enum Form {
    QUOTED,
    NUMBER,
    TRUTH,
    NESTED
  }

  private final Server server;
  private final Coercions to;

  JsonValues(Server server) {
    this.server = server;
    this.to = new Coercions(server);
  }

  /** Refuses a value whose form is not certain. */
  Form form(Part value) {
    Term term = value.term();
    if (isTruth(value)) {
      return Form.TRUTH;
    }
    if (isJson(value)) {
      return Form.NESTED;
    }
    if (term.kind() == Kind.INTEGER && mayPassOn(value, JsonValues::isTruth)) {
      throw new InvalidRule(
          "JSON_OBJECT is given a value that may become either true or 1.",
          "Write (x) IS TRUE for true and false, or (x) + 0 for a number.");
    }
    if (term.kind() == Kind.TEXT && mayPassOn(value, this::mayBeJson)) {
      throw new InvalidRule(
          "JSON_OBJECT is given text that the source may either nest as JSON or put in quotes.",
          "Write JSON_EXTRACT(x, '$') to nest it, or CONCAT(x) for a string.");
    }
    if (!server.mariaDb() && !printsPlainlyOnMySql(value)) {
      throw new InvalidRule(
          "MySQL prints this number in JSON in a way of its own.",
          "Write CAST(x AS DECIMAL(p,s)) or CAST(x AS SIGNED).");
    }
    return term.kind().numeric() ? Form.NUMBER : Form.QUOTED;
  }

  /** The value as text. In MySQL's JSON, a time always has six fraction digits. */
  Term text(Term value) {
    boolean timed = value.kind() == Kind.DATETIME || value.kind() == Kind.TIME;
    return to.text(timed && !server.mariaDb() ? value.as(Type.of(value.kind(), 6)) : value);
  }

  static String written(String text, Form form, boolean mariaDb) {
    return switch (form) {
      case QUOTED -> JsonStrings.quote(text, mariaDb);
      case TRUTH -> String.valueOf(!text.equals("0"));
      case NUMBER, NESTED -> text;
    };
  }

  private static boolean isTruth(Part part) {
    return CONDITIONS.contains(part.function())
        || (part.syntax() instanceof Syntax.Literal literal && literal.form() == Syntax.Form.TRUTH);
  }

  private static boolean isJson(Part part) {
    return part.term().kind() == Kind.JSON || part.function().matches("JSON_EXTRACT|JSON_OBJECT");
  }

  /** MariaDB's JSON column is a LONGTEXT with a constraint, which a rule does not see. */
  private boolean mayBeJson(Part part) {
    return isJson(part) || (server.mariaDb() && part.term().isColumn(SqlType.LONGTEXT));
  }

  /** A computed DECIMAL prints the digits that it carries, which may not be those of its type. */
  private static boolean printsPlainlyOnMySql(Part value) {
    return switch (value.term().kind()) {
      case REAL -> false;
      case DECIMAL -> value.arguments().isEmpty() || value.function().equals("AS DECIMAL");
      default -> !mayPassOn(value, part -> part.term().isColumn(SqlType.YEAR));
    };
  }

  /** Whether a part is of some sort, or may take its type from an argument that is. */
  private static boolean mayPassOn(Part part, Predicate<Part> sort) {
    return sort.test(part) || typeGivers(part).anyMatch(giver -> mayPassOn(giver, sort));
  }

  private static Stream<Part> typeGivers(Part part) {
    List<Part> arguments = part.arguments();
    return switch (part.function()) {
      case "COALESCE", "IFNULL", "GREATEST", "LEAST" -> arguments.stream();
      case "IF", "CASE WHEN" -> results(arguments);
      case "CASE x" -> results(arguments.subList(1, arguments.size()));
      case "NULLIF", "CONVERT USING", "-x", "ROUND", "TRUNCATE", "FLOOR", "CEIL", "CEILING" ->
          arguments.stream().limit(1);
      default -> Stream.empty();
    };
  }

  /** Conditions and results alternate, and ELSE comes last. */
  private static Stream<Part> results(List<Part> arguments) {
    return IntStream.range(0, arguments.size())
        .filter(i -> i % 2 == 1 || i == arguments.size() - 1)
        .mapToObj(arguments::get);
  }
}
