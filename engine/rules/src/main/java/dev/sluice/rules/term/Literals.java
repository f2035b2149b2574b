package dev.sluice.rules.term;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.CharMatcher;
import dev.sluice.core.value.Values;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.syntax.Syntax;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Gives constants the types that the servers give them. */
public final class Literals {
  private Literals() {}

  public static Term term(Syntax.Literal literal, Server server) {
    String text = literal.text();
    return switch (literal.form()) {
      case NULL -> Term.constant(Type.NULL, null);
      case TRUTH -> Term.constant(Type.BOOLEAN, Long.valueOf(text));
      case NUMBER -> number(text);
      case TEXT -> text(text, server);
      case HEX -> bytes(text, 16, (text.length() + 1) / 2);
      case BITS -> bytes(text, 2, (text.length() + 7) / 8);
      case DATE, TIMESTAMP -> {
        Term moment = new DateCoercions(server).constantMoment(text);
        if ((moment.kind() == Kind.DATE) != (literal.form() == Syntax.Form.DATE)) {
          throw new InvalidRule(
              "'" + text + "' is not a " + literal.form() + ".",
              "Write DATE '2024-01-31' or TIMESTAMP '2024-01-31 12:00:00'.");
        }
        yield moment;
      }
      case TIME -> DateCoercions.constantTime(text);
    };
  }

  public static Term integer(long value) {
    return number(Long.toString(value));
  }

  public static Term text(String text, Server server) {
    if (text.isEmpty() && server.modes().contains("EMPTY_STRING_IS_NULL")) {
      throw new InvalidRule(
          "'' means NULL under the source's SQL mode.", "Write NULL, or test LENGTH(x) = 0.");
    }
    boolean ascii = CharMatcher.ascii().matchesAllOf(text);
    Collation collation =
        new Collation(server.connectionCollation(), Collation.Claim.CONSTANT, ascii);
    return Term.constant(Type.text(text.codePointCount(0, text.length()), collation), text);
  }

  /** A number as it is written in a rule. */
  public static Term number(String text) {
    if (text.matches("-?[\\d.]+[eE][-+]?\\d+") && Double.isFinite(Double.parseDouble(text))) {
      return Term.constant(Type.DOUBLE, Double.valueOf(text));
    }
    if (!text.matches("-?\\d{0,65}(\\.\\d{0,30})?") || text.length() > Type.MAX_DIGITS) {
      throw new InvalidRule(
          "A number in the rule is malformed or too long.",
          "Use at most 64 digits, 30 of them after the point.");
    }
    BigDecimal value = new BigDecimal(text);
    int digits = Math.max(1, value.precision() - value.scale());
    int bits = value.toBigInteger().bitLength();
    return !text.contains(".") && bits <= (value.signum() < 0 ? 63 : 64)
        ? Term.constant(Type.integer(digits, bits == 64), Values.integer(value.toBigInteger()))
        : Term.constant(Type.decimal(digits, value.scale()), value);
  }

  /** A hex or bit literal, which is a binary string unless it is used as a number. */
  private static Term bytes(String digits, int radix, int length) {
    if (!digits.chars().allMatch(digit -> Character.digit(digit, radix) >= 0)) {
      throw new InvalidRule("A hex or bit constant is malformed.", "Write it as 0x1F or b'101'.");
    }
    BigInteger number = new BigInteger("0" + digits, radix);
    String bytes = "\0".repeat(length) + new String(number.toByteArray(), ISO_8859_1);
    Term term =
        Term.constant(
            Type.text(length, new Collation("binary", Collation.Claim.CONSTANT, false)),
            bytes.substring(bytes.length() - length));
    return length > 7
        ? term.refusing(
            Use.NUMBER, "A hex or bit constant is too long for a number.", "Write it in decimal.")
        : term.reading(
            Use.NUMBER, () -> Term.constant(Type.integer(3 * length, true), number.longValue()));
  }
}
