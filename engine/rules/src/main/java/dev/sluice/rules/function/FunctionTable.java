package dev.sluice.rules.function;

import com.google.common.base.Splitter;
import dev.sluice.core.pipeline.Spelling;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.term.Part;
import dev.sluice.rules.term.Term;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Every operator and function that a rule may use. */
public final class FunctionTable {
  static final int MANY = Integer.MAX_VALUE;
  private static final Set<String> UNSTEADY =
      Set.of(
          ("NOW SYSDATE CURTIME CURRENT_TIME CURRENT_TIMESTAMP LOCALTIME"
                  + " LOCALTIMESTAMP UTC_DATE UTC_TIME UTC_TIMESTAMP RAND RANDOM_BYTES UUID UUID_SHORT"
                  + " SYS_GUID CURRENT_USER SESSION_USER SYSTEM_USER CONNECTION_ID LAST_INSERT_ID"
                  + " ROW_COUNT FOUND_ROWS SLEEP")
              .split(" ", -1));

  /** Users' jars may define these names, which were free in earlier releases. The user's wins. */
  private static final Set<String> REPLACEABLE =
      Set.of("PARSE_DATE", "PHONE_E164", "CONVERT_TZ", "JSON_OBJECT");

  private final Map<String, Entry> entries = new TreeMap<>();

  private record Entry(int fewest, int most, Function<List<Part>, Term> build) {}

  public FunctionTable(Server server) {
    new Logic(server).addTo(this);
    new Comparisons(server).addTo(this);
    new Choices(server).addTo(this);
    new Arithmetic(server).addTo(this);
    new Rounding(server).addTo(this);
    new Casts(server).addTo(this);
    new Slices(server).addTo(this);
    new Edits(server).addTo(this);
    new Matching(server).addTo(this);
    new Digests(server).addTo(this);
    new DateParts(server).addTo(this);
    new DateArithmetic(server).addTo(this);
    new DateConversions(server).addTo(this);
    new ZoneConversion(server).addTo(this);
    new JsonFunctions(server).addTo(this);
    new JsonObjects(server).addTo(this);
    new Cleaners(server).addTo(this);
  }

  /** Adds a function under each of some names, which commas separate. */
  public void add(String names, int fewest, int most, Function<List<Term>, Term> build) {
    addOnParts(names, fewest, most, parts -> build.apply(parts.stream().map(Part::term).toList()));
  }

  /** As {@link #add}, for a function whose answer depends on how its arguments are written. */
  void addOnParts(String names, int fewest, int most, Function<List<Part>, Term> build) {
    Splitter.on(',')
        .split(names)
        .forEach(name -> entries.put(name, new Entry(fewest, most, build)));
  }

  void unary(String names, UnaryOperator<Term> build) {
    add(names, 1, 1, arguments -> build.apply(arguments.get(0)));
  }

  void binary(String names, BinaryOperator<Term> build) {
    add(names, 2, 2, arguments -> build.apply(arguments.get(0), arguments.get(1)));
  }

  /** Whether a name is taken, also by a function that is refused or that the parser rewrites. */
  public boolean has(String name) {
    return (entries.containsKey(name) && !REPLACEABLE.contains(name))
        || UNSTEADY.contains(name)
        || name.matches("CONVERT|DATE_ADD|DATE_SUB|ADDDATE|SUBDATE|POSITION");
  }

  /** The function of this name, which must take this many arguments. */
  public Function<List<Part>, Term> named(String name, int arguments) {
    refuseIfUnsteady(name);
    if (name.equals("UNIX_TIMESTAMP") && arguments == 0) {
      throw unsteady(name);
    }
    Entry entry = entries.get(name);
    if (entry == null) {
      throw unknown(name);
    }
    if (arguments < entry.fewest || arguments > entry.most) {
      String range =
          entry.most == MANY ? " or more" : entry.most > entry.fewest ? " to " + entry.most : "";
      throw new InvalidRule(
          "%s is given %d argument%s.".formatted(name, arguments, arguments == 1 ? "" : "s"),
          "Give it " + entry.fewest + range + ".");
    }
    return entry.build;
  }

  /** Refuses the name of a function whose value does not follow from the row. */
  public static void refuseIfUnsteady(String name) {
    if (UNSTEADY.contains(name)) {
      throw unsteady(name);
    }
  }

  private static InvalidRule unsteady(String name) {
    return new InvalidRule(
        name + " is not deterministic: the same row would not always get the same answer.",
        "Use a constant, a column or CURDATE(), or apply it in a query on the clean table.");
  }

  private InvalidRule unknown(String name) {
    if (name.startsWith("AS ")) {
      return new InvalidRule(
          "Rules have no CAST " + name + ".",
          "Cast to SIGNED, UNSIGNED, DECIMAL, DOUBLE, CHAR, BINARY, DATE, DATETIME or TIME.");
    }
    String hint =
        Spelling.hint(name, entries.keySet().stream().filter(key -> key.matches("\\w+")).toList());
    return new InvalidRule(
        "Rules have no function " + name + ".",
        hint.endsWith("?")
            ? hint
            : "Use one of those listed in docs/rules.md, or name the folder of its jar in SLUICE_FUNCTIONS.");
  }
}
