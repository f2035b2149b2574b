package dev.sluice.rules.term;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.core.schema.SqlType;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.number.Decimals;
import dev.sluice.rules.number.Reals;
import dev.sluice.rules.server.CharacterSet;
import dev.sluice.rules.server.Server;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/**
 * Converts a term to the truth value, number or text that an operator wants, as the server does
 * implicitly.
 */
public final class Coercions {
  private final Server server;

  public Coercions(Server server) {
    this.server = server;
  }

  /** 1, 0 or NULL, as WHERE sees the term. */
  public Term condition(Term term) {
    if (term.kind() == Kind.JSON) {
      // MySQL compares JSON with the number 0, so that even false is true.
      return term.map(Type.BOOLEAN, (String json) -> Term.truth(!json.matches("-?0(\\.0+)?")));
    }
    if (term.type().equals(Type.BOOLEAN)) {
      return term;
    }
    Term number = number(term);
    if (number.kind() == Kind.REAL && number.type().scale() < Type.FLOATING && !server.mariaDb()) {
      double tolerance = Reals.tolerance(number.type().scale());
      return number.map(Type.BOOLEAN, (Double value) -> Term.truth(Math.abs(value) >= tolerance));
    }
    return nonZero(number);
  }

  private static Term nonZero(Term number) {
    return number.map(
        Type.BOOLEAN,
        (Number value) ->
            Term.truth(
                value instanceof BigDecimal exact
                    ? exact.signum() != 0
                    : value.doubleValue() != 0));
  }

  /** An INTEGER, DECIMAL or REAL, as arithmetic sees the term. */
  public Term number(Term given) {
    Term term = given.readAs(Use.NUMBER);
    int scale = term.type().scale();
    return switch (term.kind()) {
      case INTEGER, DECIMAL, REAL -> term;
      case NULL -> term.as(Type.of(Kind.REAL, 0));
      case TEXT -> term.map(Type.DOUBLE, Reals::parsePrefix);
      case DATE, DATETIME, TIME -> {
        int digits = term.kind() == Kind.DATETIME ? 14 : 8;
        boolean mariaDb = server.mariaDb();
        Term exact =
            term.map(
                Type.decimal(digits, scale)
                    .withUnsigned(mariaDb && term.isColumn(SqlType.TIMESTAMP)),
                value ->
                    Decimals.ofSeconds(
                        new BigDecimal(
                            DateCoercions.print(value, term.type())
                                .replaceAll("(?<=\\d)[- :]", "")),
                        mariaDb));
        yield scale > 0
            ? exact
            : exact.map(Type.integer(digits, false), (BigDecimal value) -> value.longValue());
      }
      case JSON ->
          throw new InvalidRule(
              "A JSON value is used as a number.", "Take its text with ->> or JSON_VALUE first.");
      case OPAQUE -> throw opaque();
    };
  }

  public Term real(Term term) {
    Term number = number(term);
    return number.kind() == Kind.REAL
        ? number
        : number.map(
            Type.of(Kind.REAL, number.type().scale()), (Number value) -> value.doubleValue());
  }

  public Term decimal(Term given) {
    Term term = given.readAs(Use.DECIMAL).readAs(Use.NUMBER);
    if (term.kind() == Kind.TEXT) {
      return term.map(Type.decimal(Type.MAX_DIGITS, 30), Decimals::parsePrefix);
    }
    Term number = number(term);
    Type type = number.type();
    return switch (number.kind()) {
      case DECIMAL -> number;
      case REAL -> number.map(Type.decimal(Type.MAX_DIGITS, 30), Decimals::ofReal);
      default ->
          number.map(
              Type.decimal(type.digits(), 0).withUnsigned(type.unsigned()), Decimals::ofExact);
    };
  }

  /** A position or a count: a {@code Long}, with larger values cut to the range of an int. */
  public Term count(Term given) {
    Term term = given.readAs(Use.INTEGER).readAs(Use.NUMBER);
    if (term.kind().exact() || term.kind() == Kind.NULL) {
      return term.map(Type.integer(10, false), Coercions::withinInt);
    }
    if (term.value() instanceof String text && text.matches("-?\\d{1,9}")) {
      return Literals.integer(Long.parseLong(text));
    }
    throw new InvalidRule(
        "A position or count is not an exact number.", "Write CAST(x AS SIGNED) for it.");
  }

  private static long withinInt(Number value) {
    Number whole =
        value instanceof BigDecimal exact ? exact.setScale(0, RoundingMode.HALF_UP) : value;
    return Math.max(-Integer.MAX_VALUE, (int) whole.doubleValue());
  }

  /** An operand that must be an integer already. */
  public Term whole(Term given) {
    Term term = given.readAs(Use.NUMBER);
    if (term.kind() != Kind.INTEGER && term.kind() != Kind.NULL) {
      throw new InvalidRule(
          "A value of type " + given.kind() + " is used where an integer is needed.",
          "Write CAST(x AS SIGNED).");
    }
    return term;
  }

  /** The type of a number or a date that is used as text. */
  public Type printed(long length) {
    return Type.text(
        length, new Collation(server.connectionCollation(), Collation.Claim.NUMBER, true));
  }

  /** The type of ASCII text that a function makes up. */
  public Type generated(long length) {
    return Type.text(length, printed(0).collation().claiming(Collation.Claim.CONSTANT));
  }

  public Term text(Term given) {
    Term term = given.readAs(Use.TEXT);
    Type type = term.type();
    int scale = type.scale();
    return switch (term.kind()) {
      case TEXT -> term;
      case NULL -> term.as(Type.text(0, Collation.NONE));
      case INTEGER -> term.map(printed(type.digits() + 1L), Object::toString);
      case DECIMAL ->
          term.map(
              printed(type.digits() + scale + 3L),
              (BigDecimal value) -> value.setScale(scale, RoundingMode.HALF_UP).toPlainString());
      case REAL -> {
        boolean mariaDb = server.mariaDb();
        yield scale == Type.FLOATING
            ? term.map(printed(40), (Double value) -> Reals.print(value, mariaDb))
            : term.map(
                printed(312L + scale), (Double value) -> Reals.printFixed(value, scale, mariaDb));
      }
      case DATE, DATETIME, TIME ->
          term.map(
              printed((term.kind() == Kind.DATETIME ? 20L : 11L) + scale),
              value -> DateCoercions.print(value, type));
      case JSON ->
          term.as(
              Type.text(
                  Type.MAX_LENGTH, new Collation("utf8mb4_bin", Collation.Claim.COLUMN, false)));
      case OPAQUE -> throw opaque();
    };
  }

  /** The terms as text, all in the one collation that prevails among them. */
  public List<Term> texts(List<Term> terms) {
    List<Term> texts = terms.stream().map(this::text).toList();
    Collation common =
        texts.stream().map(text -> text.type().collation()).reduce(Collation::with).orElseThrow();
    Collation result = common.claim() == Collation.Claim.NUMBER ? generated(0).collation() : common;
    if (!result.binary()
        && texts.stream()
            .anyMatch(text -> text.type().collation().binary() && !text.isConstant())) {
      throw new InvalidRule(
          "Computed bytes are mixed with text, and may not be characters.",
          "Write CONVERT(x USING utf8mb4) for the bytes, or BINARY for the text.");
    }
    return texts.stream().map(text -> recode(text, result)).toList();
  }

  /** The term as the one text that a function is given. */
  public Term string(Term term) {
    return texts(List.of(term)).get(0);
  }

  /** The terms as text in the first one's collation, as some of MySQL's functions take them. */
  public List<Term> likeFirst(List<Term> terms) {
    Collation first = string(terms.get(0)).type().collation();
    boolean ascii = terms.stream().allMatch(term -> text(term).type().collation().ascii());
    Collation common = new Collation(first.name(), first.claim(), ascii);
    if (!first.binary()
        && terms.stream()
            .anyMatch(term -> term.kind() == Kind.TEXT && term.type().collation().binary())) {
      throw new InvalidRule(
          "Text is searched or filled with bytes.", "Make both text, or both BINARY.");
    }
    return terms.stream().map(term -> recode(text(term), common)).toList();
  }

  /** As {@link #texts}, for an operator that compares them. */
  public List<Term> comparableTexts(List<Term> terms) {
    List<Term> texts = texts(terms);
    if (texts.get(0).type().collation().claim() == Collation.Claim.CLASH) {
      throw new InvalidRule(
          "Texts of different collations are compared.",
          "Choose one, as in a = b COLLATE utf8mb4_general_ci.");
    }
    return texts;
  }

  /** A text and what is looked for in it, in the collation that the server searches by. */
  public List<Term> searched(List<Term> terms) {
    return server.mariaDb() ? comparableTexts(terms) : likeFirst(terms);
  }

  /** Text in another collation, whose character set must be able to hold it. */
  public Term recode(Term text, Collation target) {
    Collation from = text.type().collation();
    Type type = Type.text(text.type().length(), target);
    if (from.charset().equals(target.charset()) || from.claim() == Collation.Claim.NULL) {
      return text.as(type);
    }
    if (target.binary()) {
      CharacterSet charset = server.characterSet(from.charset());
      return text.map(
          type.withLength(type.length() * charset.widest()),
          (String value) -> new String(charset.encode(value), ISO_8859_1));
    }
    CharacterSet charset = server.characterSet(target.charset());
    if (from.binary()) {
      return text.map(type, (String value) -> charset.decode(value.getBytes(ISO_8859_1)));
    }
    if (from.ascii() || CharacterSet.isFull(target.charset())) {
      return text.as(type);
    }
    boolean fits =
        text.isConstant()
            ? !(text.value() instanceof String value) || value.codePoints().allMatch(charset::holds)
            : target.unicode();
    if (!fits) {
      throw new InvalidRule(
          "Text in "
              + from.charset()
              + " is mixed with "
              + target.charset()
              + ", which may not hold it.",
          "Write CONVERT(x USING utf8mb4) for the column.");
    }
    return text.map(type, charset::checked);
  }

  /** The bytes of a term's text, one character each. */
  public Term bytes(Term term) {
    if (term.isUuidOrInet()) {
      throw new InvalidRule(
          "The bytes of a UUID or INET are at times those of its text, and at times not.",
          "Write CAST(x AS CHAR).");
    }
    return recode(text(term), new Collation("binary", Collation.Claim.COLUMN, false));
  }

  /** A DECIMAL without the digits that it carries but does not print. */
  public static Term asPrinted(Term term) {
    int scale = term.type().scale();
    return term.kind() != Kind.DECIMAL || term.source() != null
        ? term
        : term.map(
            term.type(),
            (BigDecimal value) ->
                value.scale() > scale ? value.setScale(scale, RoundingMode.HALF_UP) : value);
  }

  private static InvalidRule opaque() {
    return new InvalidRule(
        "Geometry and vectors cannot be computed with.",
        "Copy the column, or test it with IS NULL.");
  }
}
