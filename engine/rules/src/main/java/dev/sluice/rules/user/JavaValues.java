package dev.sluice.rules.user;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.rules.RuleFailure;
import dev.sluice.rules.RuleFunction.ValueType;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.term.Coercions;
import dev.sluice.rules.term.Collation;
import dev.sluice.rules.term.DateCoercions;
import dev.sluice.rules.term.Kind;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.term.Type;
import dev.sluice.rules.time.Moment;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/** Between the forms that values have inside a rule, and those that a user's function sees. */
final class JavaValues {
  private static final int DIGITS = 35;
  private static final int SCALE = 30;
  private static final int LAST_YEAR = 9999;

  private final Server server;
  private final Coercions to;

  JavaValues(Server server) {
    this.server = server;
    this.to = new Coercions(server);
  }

  Type type(ValueType type) {
    return switch (type) {
      case TEXT -> Type.text(Type.MAX_LENGTH, collation(server.connectionCollation()));
      case BYTES -> Type.text(Type.MAX_LENGTH, collation("binary"));
      case BOOLEAN -> Type.BOOLEAN;
      case INTEGER -> Type.integer(19, false);
      case DECIMAL -> Type.decimal(DIGITS, SCALE);
      case DOUBLE -> Type.DOUBLE;
      case DATE -> Type.DATE;
      case DATETIME -> Type.of(Kind.DATETIME, 6);
    };
  }

  /** Converts as a built-in function would. */
  Term argument(Term term, ValueType type) {
    return switch (type) {
      case TEXT -> to.recode(to.text(term), collation("utf8mb4_bin"));
      case BYTES -> to.bytes(term);
      case BOOLEAN -> to.condition(term);
      case INTEGER -> to.whole(term);
      case DECIMAL -> to.decimal(term);
      case DOUBLE -> to.real(term);
      case DATE, DATETIME -> new DateCoercions(server).moment(term);
    };
  }

  static Object toJava(Object value, ValueType type) {
    return switch (type) {
      case TEXT, DECIMAL, DOUBLE -> value;
      case BYTES -> ((String) value).getBytes(ISO_8859_1);
      case BOOLEAN -> (Long) value != 0;
      case INTEGER -> {
        if (!(value instanceof Long)) {
          throw new RuleFailure("An integer is too large for a function's Long.");
        }
        yield value;
      }
      case DATE -> dateTime((Moment) value).toLocalDate();
      case DATETIME -> dateTime((Moment) value);
    };
  }

  static Object fromJava(Object result, ValueType type, String function) {
    Object value =
        switch (type) {
          case TEXT -> result instanceof String text && isWellFormed(text) ? text : null;
          case BYTES -> result instanceof byte[] bytes ? new String(bytes, ISO_8859_1) : null;
          case BOOLEAN -> result instanceof Boolean truth ? Term.truth(truth) : null;
          case INTEGER ->
              result instanceof Long || result instanceof Integer
                  ? Long.valueOf(((Number) result).longValue())
                  : null;
          case DECIMAL -> result instanceof BigDecimal number ? decimal(number) : null;
          case DOUBLE -> result instanceof Double number && Double.isFinite(number) ? number : null;
          case DATE -> result instanceof LocalDate date ? moment(date.atStartOfDay()) : null;
          case DATETIME -> result instanceof LocalDateTime time ? moment(time) : null;
        };
    if (value == null) {
      throw new RuleFailure(
          "%s gave a %s that is no valid %s."
              .formatted(function, result.getClass().getName(), type));
    }
    return value;
  }

  private static Collation collation(String name) {
    return new Collation(name, Collation.Claim.CONSTANT, false);
  }

  private static boolean isWellFormed(String text) {
    return text.codePoints().noneMatch(point -> Character.getType(point) == Character.SURROGATE);
  }

  private static @Nullable BigDecimal decimal(BigDecimal number) {
    return number.precision() - number.scale() > DIGITS
        ? null
        : number.setScale(SCALE, RoundingMode.HALF_UP);
  }

  private static LocalDateTime dateTime(Moment moment) {
    if (moment.partial() || moment.impossible()) {
      throw new RuleFailure("A function is given a date that is not in the calendar.");
    }
    return LocalDate.of(moment.year(), moment.month(), moment.day())
        .atTime(LocalTime.ofNanoOfDay(moment.micros() * 1_000));
  }

  private static @Nullable Moment moment(LocalDateTime time) {
    return time.getYear() < 1 || time.getYear() > LAST_YEAR
        ? null
        : new Moment(
            time.getYear(),
            time.getMonthValue(),
            time.getDayOfMonth(),
            time.toLocalTime().toNanoOfDay() / 1_000);
  }
}
