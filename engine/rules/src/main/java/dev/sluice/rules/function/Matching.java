package dev.sluice.rules.function;

import com.google.common.base.Splitter;
import dev.sluice.core.schema.SqlType;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.server.CharacterSet;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.server.Weights;
import dev.sluice.rules.term.Coercions;
import dev.sluice.rules.term.Kind;
import dev.sluice.rules.term.Literals;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.term.Type;
import dev.sluice.rules.term.Use;
import dev.sluice.rules.text.Characters;
import dev.sluice.rules.text.LikePattern;
import dev.sluice.rules.text.Regex;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Searches that follow the collation: LIKE, regular expressions, LOCATE and FIND_IN_SET. */
final class Matching {
  private final Server server;
  private final Coercions to;

  Matching(Server server) {
    this.server = server;
    this.to = new Coercions(server);
  }

  void addTo(FunctionTable table) {
    table.add("x LIKE", 2, 3, this::like);
    table.add("x REGEXP,REGEXP_LIKE", 2, 2, this::regexp);
    table.add("REGEXP_SUBSTR", 2, 2, terms -> guarded(regexpSubstring(terms)));
    table.add("REGEXP_REPLACE", 3, 3, terms -> guarded(regexpReplace(terms)));
    table.add(
        "LOCATE",
        2,
        3,
        terms -> locate(terms.get(1), terms.get(0), terms.size() > 2 ? terms.get(2) : null));
    table.binary("INSTR", (text, wanted) -> locate(text, wanted, null));
    table.add("FIND_IN_SET", 2, 2, this::findInSet);
    table.add("STRCMP", 2, 2, this::stringCompare);
  }

  private Weights weights(List<Term> texts) {
    return server.weights(texts.get(0).type().collation().name());
  }

  private Term like(List<Term> arguments) {
    List<Term> texts = to.comparableTexts(arguments.subList(0, 2));
    Weights weights = weights(texts);
    int escape = escape(arguments, texts.get(1));
    if (texts.get(1).value() instanceof String constant) {
      LikePattern pattern = new LikePattern(constant, escape, weights);
      return texts.get(0).map(Type.BOOLEAN, (String text) -> Term.truth(pattern.matches(text)));
    }
    return Term.map(
        Type.BOOLEAN,
        texts.get(0),
        texts.get(1),
        (String text, String pattern) ->
            Term.truth(new LikePattern(pattern, escape, weights).matches(text)));
  }

  private int escape(List<Term> arguments, Term pattern) {
    if (arguments.size() > 2) {
      String escape = arguments.get(2).required(String.class, "ESCAPE");
      if (!escape.matches("[ -~&&[^%_]]")) {
        throw new InvalidRule("ESCAPE is not one plain ASCII character.", "Use one such as '!'.");
      }
      return escape.charAt(0);
    }
    boolean plain = pattern.value() instanceof String text && !text.contains("\\");
    if (!plain && server.modes().contains("NO_BACKSLASH_ESCAPES")) {
      throw new InvalidRule(
          "Under NO_BACKSLASH_ESCAPES the servers differ on a \\ in a LIKE pattern.",
          "Add ESCAPE '!'.");
    }
    return '\\';
  }

  private Term regexp(List<Term> arguments) {
    List<Term> texts = regexTexts(arguments);
    Regex regex = regex(texts, arguments.get(1));
    return texts.get(0).map(Type.BOOLEAN, (String text) -> Term.truth(regex.isIn(text)));
  }

  private Term regexpSubstring(List<Term> arguments) {
    List<Term> texts = regexTexts(arguments);
    Regex regex = regex(texts, arguments.get(1)).consuming();
    String none = server.mariaDb() ? "" : null;
    return texts
        .get(0)
        .map(
            texts.get(0).type(),
            (String text) -> {
              String match = regex.first(text);
              return match == null ? none : match;
            });
  }

  private Term regexpReplace(List<Term> arguments) {
    List<Term> texts = regexTexts(arguments);
    Regex regex = regex(texts, arguments.get(1)).consuming();
    List<Object> replacement =
        regex.replacement(arguments.get(2).required(String.class, "A replacement"));
    Type subject = texts.get(0).type();
    Type type = subject.withLength(subject.length() * Math.max(1, texts.get(2).type().length()));
    PacketLimit limit = new PacketLimit(type, server);
    return texts
        .get(0)
        .map(type, (String text) -> limit.checked(regex.replace(text, replacement, limit::allow)));
  }

  private Term guarded(Term match) {
    return server.mariaDb()
        ? match
        : match
            .refusing(
                Use.DECIMAL,
                "MySQL drops the fraction when it turns a regular expression's result into a DECIMAL.",
                "Wrap the function in CONCAT().")
            .refusing(
                Use.HASHED,
                "Inside a hash, MySQL makes a regular expression heed case.",
                "Wrap the function in CONCAT().");
  }

  private List<Term> regexTexts(List<Term> arguments) {
    List<Term> texts = to.comparableTexts(arguments);
    if (arguments.stream()
        .anyMatch(term -> to.text(term).type().collation().binary() && term.kind() != Kind.NULL)) {
      throw new InvalidRule(
          "A regular expression is applied to bytes.",
          "For a match that heeds case, write CONVERT(x USING utf8mb4) COLLATE utf8mb4_bin.");
    }
    return texts;
  }

  private Regex regex(List<Term> texts, Term pattern) {
    boolean caseBlind = texts.get(0).type().collation().name().endsWith("_ci");
    return new Regex(pattern.required(String.class, "A regular expression"), caseBlind, server);
  }

  private Term locate(Term text, Term wanted, @Nullable Term from) {
    List<Term> texts = to.searched(List.of(text, wanted));
    if (from != null && texts.get(0).type().length() > to.text(text).type().length()) {
      throw new InvalidRule(
          "LOCATE looks for bytes in text from a position, which could count either.",
          "Make both text, or both BINARY.");
    }
    Weights weights = weights(texts);
    CharacterSet charset = server.characterSet(texts.get(0).type().collation().charset());
    boolean withinText = from != null && server.mariaDb();
    boolean dropsHalves =
        !server.mariaDb()
            && texts.get(0).type().collation().name().matches(".*_(unicode|0900_a).*");
    return Term.map(
        Type.integer(10, false),
        texts.get(0),
        texts.get(1),
        to.count(from == null ? Literals.integer(1) : from),
        (String haystack, String needle, Long start) ->
            withinText && start > charset.encode(haystack).length
                ? 0L
                : position(haystack, needle, start, weights, charset, dropsHalves));
  }

  /**
   * The servers compare the wanted text with each substring of the same byte length. If that
   * substring ends inside a character, MySQL's Unicode collations drop the character.
   */
  private static long position(
      String text,
      String wanted,
      long start,
      Weights weights,
      CharacterSet charset,
      boolean dropsHalves) {
    int count = Characters.count(text);
    if (start < 1 || start > count + 1) {
      return 0;
    }
    int size = charset.encode(wanted).length;
    int from = text.offsetByCodePoints(0, (int) start - 1);
    if (size == 0) {
      // For an empty search text, the servers count the position in bytes.
      return charset.encode(text.substring(0, from)).length + 1L;
    }
    int end = from;
    int bytes = 0;
    for (long position = start; ; position++) {
      while (bytes < size && end < text.length()) {
        bytes += charset.width(text.codePointAt(end));
        end = text.offsetByCodePoints(end, 1);
      }
      if (bytes < size) {
        return 0;
      }
      int whole = bytes == size ? end : text.offsetByCodePoints(end, -1);
      if ((bytes == size || dropsHalves)
          && weights.equalUnpadded(text.substring(from, whole), wanted)) {
        return position;
      }
      bytes -= charset.width(text.codePointAt(from));
      from = text.offsetByCodePoints(from, 1);
    }
  }

  private Term findInSet(List<Term> arguments) {
    List<Term> texts = to.comparableTexts(arguments);
    Weights weights = weights(texts);
    CharacterSet charset = server.characterSet(texts.get(0).type().collation().charset());
    Term.Source set = arguments.get(1).source();
    // For a constant and a SET column, the servers give the place in the column's declaration.
    List<String> declared =
        set != null && arguments.get(1).isColumn(SqlType.SET) && arguments.get(0).isConstant()
            ? set.type().labels()
            : List.of();
    if (!declared.isEmpty()
        && texts.get(0).value() instanceof String label
        && label.contains("\0")) {
      throw new InvalidRule(
          "The servers may cut a label at a NUL character when they look for it in a SET.",
          "Take the NUL out.");
    }
    return Term.map(
        Type.integer(10, false),
        texts.get(0),
        texts.get(1),
        (String wanted, String list) -> {
          // The servers do not look in a list that has fewer bytes than the wanted text.
          boolean tooShort =
              declared.isEmpty() && charset.encode(list).length < charset.encode(wanted).length;
          List<String> items =
              list.isEmpty() || tooShort ? List.of() : Splitter.on(',').splitToList(list);
          for (int i = 0; i < items.size(); i++) {
            if (weights.equalUnpadded(items.get(i), wanted)) {
              return 1L + (declared.isEmpty() ? i : declared.indexOf(items.get(i)));
            }
          }
          return 0L;
        });
  }

  private Term stringCompare(List<Term> arguments) {
    List<Term> texts = to.comparableTexts(arguments);
    Weights weights = weights(texts);
    return Term.map(
        Type.integer(1, false),
        texts.get(0),
        texts.get(1),
        (String a, String b) -> (long) Integer.signum(weights.compare(a, b)));
  }
}
