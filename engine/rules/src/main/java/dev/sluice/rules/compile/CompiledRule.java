package dev.sluice.rules.compile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.alibaba.fastjson2.JSON;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.rules.Expression;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.RuleFailure;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.term.Allowance;
import dev.sluice.rules.term.Coercions;
import dev.sluice.rules.term.DateCoercions;
import dev.sluice.rules.term.Evaluator;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.term.Type;
import dev.sluice.rules.term.Use;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A term, with its values turned into the forms that rows have. */
final class CompiledRule implements Expression {
  private final ColumnType type;
  private final List<Integer> columnsRead;
  private final Evaluator value;
  private final Evaluator truth;

  private CompiledRule(ColumnType type, List<Integer> columnsRead, Evaluator value, Term truth) {
    this.type = type;
    this.columnsRead = columnsRead;
    this.value = Allowance.counting(value);
    this.truth = Allowance.counting(truth.code());
  }

  static CompiledRule of(Term term, List<Integer> columnsRead, Server server) {
    Term truth = truth(term, server);
    Term.Source source = term.source();
    return source != null
        ? new CompiledRule(source.type(), columnsRead, source.stored().code(), truth)
        : new CompiledRule(
            columnType(term.type()), columnsRead, stored(term.readAs(Use.RESULT)).code(), truth);
  }

  @Override
  public ColumnType type() {
    return type;
  }

  @Override
  public List<Integer> columnsRead() {
    return columnsRead;
  }

  @Override
  public @Nullable Object evaluate(@Nullable Object[] row) {
    return value.of(row);
  }

  @Override
  public @Nullable Boolean test(@Nullable Object[] row) {
    Object answer = truth.of(row);
    return answer == null ? null : (Long) answer != 0;
  }

  /**
   * The term as a condition. If it cannot be one, as with a geometry column, every test fails with
   * an error.
   */
  private static Term truth(Term term, Server server) {
    try {
      return new Coercions(server).condition(term);
    } catch (InvalidRule noTruth) {
      Evaluator failing =
          row -> {
            throw new RuleFailure("The rule is not a condition.");
          };
      return new Term(Type.BOOLEAN, failing, 1, null, Map.of());
    }
  }

  private static ColumnType columnType(Type type) {
    return switch (type.kind()) {
      case NULL -> ColumnType.text(1, "utf8mb4_general_ci");
      case INTEGER -> {
        SqlType sql = type.digits() <= 9 ? SqlType.INT : SqlType.BIGINT;
        yield type.unsigned() ? ColumnType.unsigned(sql) : ColumnType.of(sql);
      }
      case DECIMAL ->
          ColumnType.decimal(
              Math.max(1, Math.min(Type.MAX_DIGITS, type.digits() + type.scale())), type.scale());
      case REAL -> ColumnType.of(SqlType.DOUBLE);
      case DATE -> ColumnType.of(SqlType.DATE);
      case DATETIME -> ColumnType.temporal(SqlType.DATETIME, type.scale());
      case TIME -> ColumnType.temporal(SqlType.TIME, type.scale());
      case JSON -> ColumnType.of(SqlType.JSON);
      case TEXT ->
          type.collation().binary()
              ? ColumnType.bytes(Math.max(1, type.length()))
              : ColumnType.text(Math.max(1, type.length()), inUtf8mb4(type.collation().name()));
      case OPAQUE -> throw new IllegalStateException("Only a column is opaque.");
    };
  }

  private static String inUtf8mb4(String collation) {
    if (collation.startsWith("utf8mb4_")) {
      return collation;
    }
    if (collation.endsWith("_unicode_ci")) {
      return "utf8mb4_unicode_ci";
    }
    return collation.endsWith("_ci") ? "utf8mb4_general_ci" : "utf8mb4_bin";
  }

  private static Term stored(Term term) {
    Type type = term.type();
    return switch (type.kind()) {
      case DECIMAL -> term.map(type, (BigDecimal value) -> fitted(value, type.scale()));
      case DATE, DATETIME, TIME -> term.map(type, value -> DateCoercions.print(value, type));
      case TEXT ->
          type.collation().binary()
              ? term.map(type, (String value) -> value.getBytes(ISO_8859_1))
              : term;
      case NULL, INTEGER, REAL, JSON, OPAQUE -> term;
    };
  }

  private static BigDecimal fitted(BigDecimal value, int scale) {
    BigDecimal rounded = value.setScale(scale, RoundingMode.HALF_UP);
    if (rounded.precision() > Type.MAX_DIGITS) {
      throw new RuleFailure("The result has more digits than a DECIMAL holds.");
    }
    return rounded;
  }
}
