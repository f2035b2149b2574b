package dev.sluice.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.value.Values;
import dev.sluice.database.Catalog;
import dev.sluice.database.ColumnReader;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.Session;
import dev.sluice.database.Sql;
import dev.sluice.rules.compile.RuleCompiler;
import dev.sluice.rules.term.Term;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;

/** Puts rules to both the compiler and a server, on the rows of one table, and keeps the score. */
final class Referee {
  private static final Object ERROR = "an error";

  final List<String> disagreements = new ArrayList<>();
  final Map<String, Integer> refusals = new TreeMap<>();
  final Map<String, Integer> failures = new TreeMap<>();
  int expressions;
  long agreed;
  long agreedNotNull;

  private final Session session;
  private final Map<String, List<List<String>>> tables = new HashMap<>();
  private RuleCompiler compiler;
  private List<Column> columns = List.of();
  private List<Object[]> rows = List.of();

  /** The session has the server's own zone and SQL mode. */
  Referee(Session session) {
    this.session = session;
    this.compiler = RuleCompiler.asking(this::probe);
  }

  /** Changes the session's settings, as if the server had been started with them. */
  void configure(String settings) {
    session.execute("SET " + settings);
    compiler = RuleCompiler.asking(this::probe);
  }

  /** Tables of characters are slow to ask for, and depend on no setting. */
  private List<List<String>> probe(String sql) {
    return sql.contains("utf32") ? tables.computeIfAbsent(sql, session::query) : session.query(sql);
  }

  /** Reads the table as the bridge does, through a session in UTC. */
  void load(Session utc) {
    columns = new Catalog(utc).table(DirtyTable.NAME).orElseThrow().columns();
    ColumnReader reader = ColumnReader.of(columns);
    rows =
        utc.list(
            Sql.of("SELECT " + reader.selectList() + " FROM dirty.t ORDER BY id"), reader::read);
  }

  void judge(String text) {
    expressions++;
    Expression rule;
    try {
      rule = compiled(with -> with.compile(text, columns));
    } catch (InvalidRule refusal) {
      refusals.merge(refusal.getMessage(), 1, Integer::sum);

      return;
    }
    List<Object> values =
        ask("SELECT " + selected(text, rule.type()) + " FROM dirty.t WHERE ", rule.type());
    // IS TRUE asks for the truth that WHERE does, with none of the optimiser's rewriting.
    List<Object> truths =
        ask("SELECT (" + text + ") IS TRUE FROM dirty.t WHERE ", ColumnType.of(SqlType.INT));
    boolean condition = isCondition(text);
    for (int id = 0; id < rows.size(); id++) {
      String problem =
          compare(rule, rows.get(id), values.get(id), condition ? truths.get(id) : null);
      if (problem != null) {
        disagreements.add(text + "  " + problem + shown(rule, rows.get(id)));
        return;
      }
    }
  }

  /** Compiles as a worker does, from the facts that the bridge noted. */
  private Expression compiled(Function<RuleCompiler, Expression> compile) {
    RuleCompiler bridge = compiler.fresh();
    Expression asked = compile.apply(bridge);
    Expression known = compile.apply(RuleCompiler.knowing(bridge.facts()));
    assertThat(known.type()).isEqualTo(asked.type());
    return known;
  }

  private boolean isCondition(String text) {
    try {
      compiler.compileCondition(text, columns);
      return true;
    } catch (InvalidRule noTruth) {
      return false;
    }
  }

  /** The truth is null for a rule that would be refused as a condition. */
  private String compare(Expression rule, Object[] row, Object expected, Object truth) {
    Object actual;
    try {
      actual = rule.evaluate(row);
    } catch (RuleFailure failure) {
      if (ERROR.equals(expected)) {
        agreed++;
      } else {
        failures.merge(failure.getMessage(), 1, Integer::sum);
      }
      return null;
    }
    if (!Objects.deepEquals(normal(actual), normal(expected))) {
      return "gives "
          + Values.show(actual, rule.type())
          + " for "
          + Values.show(expected, rule.type());
    }
    if (actual != null && !Fit.holds(rule.type(), actual)) {
      return "gives " + Values.show(actual, rule.type()) + ", which is no " + rule.type();
    }
    try {
      if (truth != null && !Term.truth(Boolean.TRUE.equals(rule.test(row))).equals(truth)) {
        return "tests " + rule.test(row) + " for " + truth;
      }
    } catch (RuleFailure noTruth) {
      failures.merge(noTruth.getMessage(), 1, Integer::sum);
      return null;
    }
    agreed++;
    agreedNotNull += actual == null ? 0 : 1;
    return null;
  }

  /** A column keeps neither the sign of a zero nor a value's own count of trailing zeros. */
  private static Object normal(Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal.stripTrailingZeros();
    }
    return value instanceof Double real ? (Object) (real + 0.0) : value;
  }

  /** Text comes in utf8mb4, and dates as text, because the driver would parse them. */
  private static String selected(String text, ColumnType type) {
    return switch (type.family()) {
      case INTEGER -> type.sql() == SqlType.BIT ? text + " + 0" : text;
      case DECIMAL, BYTES -> text;
      case REAL -> "CAST((" + text + ") AS DOUBLE)";
      case TEXT, PRINTED, TEMPORAL -> "CONVERT((" + text + ") USING utf8mb4)";
    };
  }

  /** An error for one row fails the whole query, so the rows are then asked for one by one. */
  private List<Object> ask(String select, ColumnType type) {
    try {
      return answers(select + "TRUE ORDER BY id", type);
    } catch (DatabaseException anyRow) {
      List<Object> answers = new ArrayList<>();
      for (int id = 0; id < rows.size(); id++) {
        try {
          answers.addAll(answers(select + "id BETWEEN " + id + " AND " + id + ".5", type));
        } catch (DatabaseException thisRow) {
          answers.add(ERROR);
        }
      }
      return answers;
    }
  }

  private List<Object> answers(String sql, ColumnType type) {
    try (Statement statement = session.connection().createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<Object> answers = new ArrayList<>();
      while (result.next()) {
        byte[] bytes = result.getBytes(1);
        answers.add(bytes == null ? null : parsed(bytes, type));
      }
      return answers;
    } catch (SQLException e) {
      throw new DatabaseException(e);
    }
  }

  private static Object parsed(byte[] bytes, ColumnType type) {
    String text = new String(bytes, UTF_8);
    try {
      return switch (type.family()) {
        case INTEGER -> Values.integer(new BigDecimal(text).toBigIntegerExact());
        case DECIMAL -> new BigDecimal(text);
        case REAL -> Double.valueOf(text);
        case TEXT, PRINTED, TEMPORAL -> text;
        case BYTES -> bytes;
      };
    } catch (NumberFormatException | ArithmeticException otherType) {
      return text;
    }
  }

  private String shown(Expression rule, Object[] row) {
    return rule.columnsRead().stream()
        .map(i -> columns.get(i).name() + "=" + Values.show(row[i], columns.get(i).type()))
        .collect(joining(", ", "  where ", ""));
  }

  int refused() {
    return refusals.values().stream().mapToInt(Integer::intValue).sum();
  }

  int failed() {
    return failures.values().stream().mapToInt(Integer::intValue).sum();
  }

  @Override
  public String toString() {
    return "%d expressions, %d refused; %d values agree (%d not NULL), %d fail where the server answers; %d disagreements"
        .formatted(expressions, refused(), agreed, agreedNotNull, failed(), disagreements.size());
  }
}
