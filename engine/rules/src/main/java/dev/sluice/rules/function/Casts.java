package dev.sluice.rules.function;

import dev.sluice.core.value.Values;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.number.Decimals;
import dev.sluice.rules.number.Integers;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.term.Coercions;
import dev.sluice.rules.term.Collation;
import dev.sluice.rules.term.Kind;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.term.Type;
import dev.sluice.rules.term.Use;
import dev.sluice.rules.text.Characters;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;

/** CAST, CONVERT and COLLATE. */
final class Casts {
  private final Server server;
  private final Coercions to;

  Casts(Server server) {
    this.server = server;
    this.to = new Coercions(server);
  }

  void addTo(FunctionTable table) {
    table.unary("AS SIGNED,AS INT,AS INTEGER", term -> integer(term, false));
    table.unary("AS UNSIGNED", term -> integer(term, true));
    table.add("AS DECIMAL", 1, 3, this::decimal);
    table.unary("AS DOUBLE", term -> to.real(term).as(Type.DOUBLE));
    table.add(
        "AS CHAR",
        1,
        2,
        terms -> guarded(characters(terms, server.connectionCollation()), terms.get(0)));
    table.add("AS BINARY", 1, 2, terms -> guarded(binary(terms), terms.get(0)));
    table.binary("CONVERT USING", this::convert);
    table.binary("x COLLATE", this::collate);
  }

  private Term integer(Term given, boolean unsigned) {
    Term term =
        (unsigned ? given.readAs(Use.UNSIGNED) : given).readAs(Use.INTEGER).readAs(Use.NUMBER);
    Term bits;
    if (term.kind() == Kind.TEXT) {
      bits = term.map(Type.integer(19, false), Integers::parsePrefix);
    } else if (term.kind().temporal() && term.type().scale() > 0) {
      throw new InvalidRule(
          "The servers differ on how a time with a fraction becomes an integer.",
          "Cast it to DATETIME or TIME first, or use DATE_FORMAT.");
    } else {
      Term number = to.number(term);
      boolean mariaDb = server.mariaDb();
      bits =
          number.kind() == Kind.INTEGER && !term.kind().temporal()
              ? number
              : number.map(
                  Type.integer(19, false), (Number value) -> rounded(value, unsigned, mariaDb));
    }
    boolean narrow = !unsigned && term.kind().exact() && term.type().digits() < 18;
    return bits.map(
        Type.integer(narrow ? term.type().digits() + 1 : 20, unsigned),
        (Number value) ->
            unsigned ? Integers.unsigned(value.longValue()) : (Object) value.longValue());
  }

  /** Too large a number is cut to the range, except a DOUBLE in MySQL, which is an error. */
  private static Object rounded(Number value, boolean unsigned, boolean mariaDb) {
    BigDecimal whole =
        value instanceof Double real
            ? new BigDecimal(Math.rint(real))
            : Decimals.ofExact(value).setScale(0, RoundingMode.HALF_UP);
    if (value instanceof Double && !mariaDb) {
      return Integers.inRange(whole, false);
    }
    BigDecimal least = BigDecimal.valueOf(unsigned && mariaDb ? 0 : Long.MIN_VALUE);
    BigDecimal most = Decimals.ofExact(Integers.unsigned(unsigned ? -1 : Long.MAX_VALUE));
    return Values.integer(whole.max(least).min(most).toBigInteger());
  }

  private Term decimal(List<Term> arguments) {
    long digits = arguments.size() > 1 ? arguments.get(1).required(Long.class, "A precision") : 10;
    long scale = arguments.size() > 2 ? arguments.get(2).required(Long.class, "A scale") : 0;
    if (digits < 1 || digits > Type.MAX_DIGITS || scale < 0 || scale > Math.min(30, digits)) {
      throw new InvalidRule(
          "DECIMAL(" + digits + "," + scale + ") is no type.",
          "Use 1 to 65 digits, at most 30 of them after the point.");
    }
    BigDecimal largest = new BigDecimal(new BigInteger("9".repeat((int) digits)), (int) scale);
    BigDecimal smallest = largest.negate();
    return to.decimal(arguments.get(0))
        .map(
            Type.decimal((int) (digits - scale), (int) scale),
            (BigDecimal value) ->
                value.setScale((int) scale, RoundingMode.HALF_UP).min(largest).max(smallest));
  }

  /**
   * Refuses to compare the cast's text with a number on MariaDB, which ignores its decimal places,
   * so that '0.3' equals 0.
   */
  private Term guarded(Term cast, Term operand) {
    return server.mariaDb() && operand.kind() != Kind.INTEGER
        ? cast.refusing(
            Use.BESIDE_NUMBER,
            "MariaDB rounds text from a CAST when it is compared with a number.",
            "Cast it to DECIMAL or DOUBLE instead.")
        : cast;
  }

  private Term characters(List<Term> arguments, String collation) {
    Term text =
        to.recode(
            to.text(arguments.get(0)), new Collation(collation, Collation.Claim.COLUMN, false));
    if (arguments.size() == 1) {
      return text;
    }
    int length = length(arguments.get(1));
    return text.map(
        text.type().withLength(length), (String value) -> Characters.slice(value, 0, length));
  }

  private Term binary(List<Term> arguments) {
    Term bytes = to.bytes(arguments.get(0));
    if (arguments.size() == 1) {
      return bytes;
    }
    if (server.mariaDb()
        && server.characterSet(to.text(arguments.get(0)).type().collation().charset()).widest()
            > 1) {
      throw new InvalidRule(
          "MariaDB cuts multibyte text to BINARY(n) by characters.", "Write LEFT(BINARY x, n).");
    }
    int length = length(arguments.get(1));
    String zeros = "\0".repeat(length);
    return bytes.map(
        bytes.type().withLength(length), (String value) -> (value + zeros).substring(0, length));
  }

  private static int length(Term term) {
    long length = term.required(Long.class, "A length");
    if (length < 0 || length > 65_535) {
      throw new InvalidRule("A cast's length is out of range.", "Use 0 to 65535, or leave it out.");
    }
    return (int) length;
  }

  private Term convert(Term term, Term charset) {
    if (!charset.required(String.class, "A character set").equalsIgnoreCase("utf8mb4")) {
      throw new InvalidRule(
          "Rules convert text only to utf8mb4.",
          "Write CONVERT(x USING utf8mb4), or CAST(x AS BINARY).");
    }
    return characters(List.of(term), server.utf8mb4Collation());
  }

  private Term collate(Term term, Term collation) {
    String written = collation.required(String.class, "A collation");
    String name =
        server
            .collationNamed(written)
            .filter(known -> known.contains("_") && !known.startsWith("uca"))
            .orElseThrow(
                () ->
                    new InvalidRule(
                        "The source has no collation " + written + ".",
                        "Give a full name from SHOW COLLATION, such as utf8mb4_bin."));
    Collation own = term.type().collation();
    Collation named = new Collation(name, Collation.Claim.EXPLICIT, own.ascii());
    if (term.kind() != Kind.TEXT || !named.charset().equals(own.charset())) {
      throw new InvalidRule(
          "COLLATE " + name + " is applied to a value that is not " + named.charset() + " text.",
          "Write CONVERT(x USING utf8mb4) COLLATE with a utf8mb4 collation.");
    }
    return term.as(Type.text(term.type().length(), named));
  }
}
