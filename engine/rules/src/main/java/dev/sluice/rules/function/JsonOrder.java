package dev.sluice.rules.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.json.Json;
import dev.sluice.rules.term.Coercions;
import dev.sluice.rules.term.Kind;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.term.Type;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;

/** Compares MySQL's JSON values with numbers and text: by type first, and then by content. */
final class JsonOrder {
  private JsonOrder() {}

  static Ordering of(List<Term> given, Coercions to) {
    if (given.size() > 2 || given.stream().allMatch(term -> term.kind() == Kind.JSON)) {
      throw refused();
    }
    return new Ordering(given.stream().map(term -> keyed(term, to)).toList(), JsonOrder::compare);
  }

  /** Numbers become {@code BigDecimal}, strings bytes, and the other types their rank. */
  private static Term keyed(Term term, Coercions to) {
    Type key = Type.of(Kind.OPAQUE, 0);
    if (term.type().equals(Type.BOOLEAN)) {
      return term.map(key, (Long truth) -> 5 + truth.intValue());
    }
    if (!term.readings().isEmpty()
        || (term.kind() == Kind.TEXT && term.type().collation().binary())) {
      throw refused();
    }
    return switch (term.kind()) {
      case JSON -> term.map(key, JsonOrder::key);
      case INTEGER, DECIMAL, REAL, NULL -> to.decimal(term).as(key);
      case TEXT -> term.map(key, (String text) -> text.getBytes(UTF_8));
      default -> throw refused();
    };
  }

  private static Object key(String json) {
    return switch (json.charAt(0)) {
      case 'n' -> 0;
      case '"' -> new Json.Scalar(json).text().getBytes(UTF_8);
      case '{' -> 3;
      case '[' -> 4;
      case 'f' -> 5;
      case 't' -> 6;
      default -> new BigDecimal(json);
    };
  }

  private static int compare(Object left, Object right) {
    if (left instanceof BigDecimal a && right instanceof BigDecimal b) {
      return a.compareTo(b);
    }
    if (left instanceof byte[] a && right instanceof byte[] b) {
      return Arrays.compareUnsigned(a, b);
    }
    return rank(left) - rank(right);
  }

  private static int rank(Object key) {
    return key instanceof Integer rank ? rank : key instanceof BigDecimal ? 1 : 2;
  }

  private static InvalidRule refused() {
    return new InvalidRule(
        "A JSON value can be compared only with one number, truth value or text.",
        "Take its text with ->> or JSON_VALUE first.");
  }
}
