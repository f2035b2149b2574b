package dev.sluice.rules.compile;

import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ServerProbe;
import dev.sluice.rules.DayEdge;
import dev.sluice.rules.Expression;
import dev.sluice.rules.function.FunctionTable;
import dev.sluice.rules.server.Facts;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.syntax.RuleParser;
import dev.sluice.rules.term.Coercions;
import dev.sluice.rules.term.Part;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.user.FunctionJars;
import dev.sluice.rules.user.UserFunctions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;

/**
 * Compiles the rules of one table, and notes what it had to know about the source to do so. The
 * same text, columns and facts always give the same expression.
 */
public final class RuleCompiler {
  private final Facts facts;
  private final FunctionJars jars;

  private RuleCompiler(Facts facts, FunctionJars jars) {
    this.jars = jars;
    this.facts = facts;
  }

  /** A compiler that asks the source whatever a rule depends on. */
  public static RuleCompiler asking(ServerProbe probe) {
    return new RuleCompiler(Facts.asking(probe), FunctionJars.INSTALLED);
  }

  /** A compiler for rules that another has compiled, from that one's {@link #facts}. */
  public static RuleCompiler knowing(Map<String, String> facts) {
    return new RuleCompiler(Facts.knowing(facts), FunctionJars.INSTALLED);
  }

  /**
   * A compiler with no facts noted yet. It asks nothing that this one has asked, except for today's
   * date.
   */
  public RuleCompiler fresh() {
    return new RuleCompiler(facts.fresh(), jars);
  }

  /** A compiler with these functions, in place of those that this process has installed. */
  public RuleCompiler with(FunctionJars other) {
    return new RuleCompiler(facts, other);
  }

  /**
   * Compiles a rule for rows that have these columns.
   *
   * @throws InvalidRule if the rule is wrong, or cannot be answered as the source would answer it
   */
  public Expression compile(String text, List<Column> columns) {
    return compile(text, columns, false);
  }

  /**
   * As {@link #compile}, for a condition. It also refuses a rule that cannot be true or false, such
   * as a geometry.
   */
  public Expression compileCondition(String text, List<Column> columns) {
    return compile(text, columns, true);
  }

  private Expression compile(String text, List<Column> columns, boolean condition) {
    Server server = new Server(facts);
    Binder binder = binder(server, columns);
    Term term = binder.bindRule(RuleParser.parse(text, server.modes()), condition).term();
    return CompiledRule.of(
        condition ? new Coercions(server).condition(term) : term, binder.columnsRead(), server);
  }

  /**
   * The days at which a rule's comparisons with CURDATE() divide the rows, under this compiler's
   * date. Their number, order and columns do not depend on that date.
   *
   * <p>Take the lists for two dates. The rule's result can differ between those dates only for a
   * row whose column lies, for some i, from the start of the earlier to the end of the later of the
   * two i-th edges' days, in the source's time zone.
   *
   * @return an empty list if the rule does not use CURDATE(), and nothing if it uses it in a way
   *     that may change any row
   * @throws InvalidRule if the rule does not compile
   */
  public Optional<List<DayEdge>> dayEdges(String text, List<Column> columns) {
    Server server = new Server(facts);
    Part rule = binder(server, columns).bindRule(RuleParser.parse(text, server.modes()), false);
    return DayEdges.of(rule, columns, server);
  }

  private Binder binder(Server server, List<Column> columns) {
    FunctionTable functions = new FunctionTable(server);
    new UserFunctions(jars, facts).addTo(functions);
    return new Binder(server, columns, functions);
  }

  /** Adds what it takes to convert a character set to Unicode to the {@link #facts}. */
  public void learnCharacterSet(String name) {
    var unused = new Server(facts).characterSet(name);
  }

  /** What the rules compiled so far needed to know about the source. */
  public SortedMap<String, String> facts() {
    return facts.used();
  }
}
