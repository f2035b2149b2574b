package dev.sluice.rules.function;

import dev.sluice.core.schema.SqlType;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.term.Coercions;
import dev.sluice.rules.term.Kind;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.term.Type;
import dev.sluice.rules.term.Use;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Brings the results of CASE, COALESCE and their kin to the one type that holds them all. */
final class CommonType {
  private CommonType() {}

  static List<Term> convert(List<Term> terms, Server server) {
    Coercions to = new Coercions(server);
    List<Type> known =
        terms.stream().map(Term::type).filter(type -> type.kind() != Kind.NULL).toList();
    Set<Kind> kinds = known.stream().map(Type::kind).collect(Collectors.toSet());
    refuseOdd(terms, kinds);
    int scale = known.stream().mapToInt(Type::scale).max().orElse(0);
    int digits = known.stream().mapToInt(Type::digits).max().orElse(0);
    if (known.isEmpty() || kinds.equals(Set.of(Kind.JSON))) {
      return retyped(terms, known.isEmpty() ? Type.NULL : Type.JSON);
    }
    if (kinds.stream().allMatch(Kind::dated) || kinds.equals(Set.of(Kind.TIME))) {
      return retyped(terms, Type.of(kinds.size() > 1 ? Kind.DATETIME : known.get(0).kind(), scale));
    }
    if (!kinds.stream().allMatch(Kind::numeric)) {
      List<Term> texts = texts(terms, to);
      if (server.mariaDb()
          && texts.get(0).type().collation().binary()
          && !terms.stream()
              .map(term -> to.text(term).type().collation())
              .allMatch(own -> own.binary() || own.ascii())) {
        throw new InvalidRule(
            "MariaDB keeps text as text in a choice between text and bytes.",
            "Make all results text, or all BINARY.");
      }
      return texts;
    }
    if (kinds.contains(Kind.REAL)) {
      return retyped(terms.stream().map(to::real).toList(), Type.real(scale));
    }
    boolean unsigned = known.stream().allMatch(Type::unsigned);
    // MariaDB widens any mix of signed and unsigned that includes a BIGINT; MySQL only if it must.
    boolean pastSigned =
        known.stream()
            .anyMatch(
                type ->
                    type.unsigned() && (type.digits() > 18 || (digits > 18 && server.mariaDb())));
    boolean widens =
        !unsigned
            && server.mariaDb()
            && terms.stream()
                .anyMatch(term -> term.isColumn(SqlType.BIT) || term.hasReading(Use.BESIDE_SIGNED));
    if (kinds.contains(Kind.DECIMAL) || widens || (pastSigned && !unsigned)) {
      return retyped(
          terms.stream().map(to::decimal).toList(),
          Type.decimal(digits, scale).withUnsigned(unsigned));
    }
    return retyped(terms, Type.integer(digits, unsigned));
  }

  static List<Term> texts(List<Term> terms, Coercions to) {
    List<Term> texts = to.texts(terms);
    long length = texts.stream().mapToLong(text -> text.type().length()).max().orElseThrow();
    return retyped(texts, texts.get(0).type().withLength(length));
  }

  private static void refuseOdd(List<Term> terms, Set<Kind> kinds) {
    if (kinds.contains(Kind.TIME) && kinds.stream().anyMatch(Kind::dated)) {
      throw new InvalidRule(
          "A TIME that is mixed with dates takes today's date, which is not deterministic.",
          "Cast the values to one type.");
    }
    if (terms.stream().anyMatch(Term::isUuidOrInet)) {
      throw new InvalidRule(
          "The source turns whatever is mixed with a UUID or INET into one.",
          "Write CAST(x AS CHAR).");
    }
  }

  private static List<Term> retyped(List<Term> terms, Type type) {
    return terms.stream().map(term -> term.as(type)).toList();
  }
}
