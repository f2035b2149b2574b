package dev.sluice.rules.function;

import com.google.common.base.Splitter;
import com.google.common.math.LongMath;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.RuleFailure;
import dev.sluice.rules.server.CharacterSet;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.term.Coercions;
import dev.sluice.rules.term.Collation;
import dev.sluice.rules.term.Evaluator;
import dev.sluice.rules.term.Kind;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.term.Type;
import dev.sluice.rules.term.Use;
import dev.sluice.rules.text.Characters;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;

/** Functions that join or rewrite text. */
final class Edits {
  private static final String GARBLED =
      "MariaDB may garble text that is put into a printed date or number.";
  private static final String AS_CHAR = "Write CAST(x AS CHAR) first.";

  private final Server server;
  private final Coercions to;

  Edits(Server server) {
    this.server = server;
    this.to = new Coercions(server);
  }

  void addTo(FunctionTable table) {
    table.add("CONCAT", 1, FunctionTable.MANY, this::concat);
    table.add("CONCAT_WS", 2, FunctionTable.MANY, this::concatSeparated);
    table.unary("LOWER,LCASE", term -> recase(to.string(term), false));
    table.unary("UPPER,UCASE", term -> recase(to.string(term), true));
    table.add("REPLACE", 3, 3, this::replace);
    table.add("LPAD", 3, 3, terms -> pad(terms, true));
    table.add("RPAD", 3, 3, terms -> pad(terms, false));
    table.add("INSERT", 4, 4, this::insert);
    table.binary("REPEAT", (text, count) -> repeat(to.string(text), to.count(count)));
    table.unary("REVERSE", term -> reverse(to.string(term)));
  }

  private List<Term> spliced(Term text, Term filler) {
    boolean plain = to.text(filler).type().collation().ascii();
    Term subject = to.text(text);
    if (!plain
        && server.mariaDb()
        && !subject.isConstant()
        && subject.type().collation().claim() == Collation.Claim.CONSTANT) {
      throw new InvalidRule(GARBLED, AS_CHAR);
    }
    List<Term> terms = List.of(plain ? text : text.readAs(Use.SPLICED), filler);
    return server.mariaDb() ? to.texts(terms) : to.likeFirst(terms);
  }

  private static long total(List<Term> texts) {
    return texts.stream().mapToLong(text -> text.type().length()).sum();
  }

  private Term concat(List<Term> arguments) {
    List<Term> texts = to.texts(arguments);
    Type type = texts.get(0).type().withLength(total(texts));
    PacketLimit limit = new PacketLimit(type, server);
    Evaluator[] parts = Term.codes(texts);
    return Term.computed(
        type,
        texts,
        row -> {
          StringBuilder joined = new StringBuilder();
          for (Evaluator part : parts) {
            Object value = part.of(row);
            if (value == null) {
              return null;
            }
            limit.allow(joined.append((String) value).length());
          }
          return limit.checked(joined.toString());
        });
  }

  private Term concatSeparated(List<Term> arguments) {
    List<Term> texts = to.texts(arguments);
    Type separator = texts.get(0).type();
    Type type = separator.withLength(total(texts) + separator.length() * (texts.size() - 3));
    PacketLimit limit = new PacketLimit(type, server);
    Evaluator[] parts = Term.codes(texts);
    return Term.computed(
        type,
        texts,
        row -> {
          if (!(parts[0].of(row) instanceof String between)) {
            return null;
          }
          StringJoiner joined = new StringJoiner(between);
          for (int i = 1; i < parts.length; i++) {
            if (parts[i].of(row) instanceof String value) {
              limit.allow(joined.add(value).length());
            }
          }
          return limit.checked(joined.toString());
        });
  }

  private Term recase(Term text, boolean upper) {
    Collation collation = text.type().collation();
    if (collation.binary()) {
      return text;
    }
    Function<String, Term> under =
        name -> text.map(text.type(), server.caseMap(name, upper)::apply);
    return under
        .apply(collation.name())
        .reading(Use.HASHED, () -> under.apply(collation.charset() + "_bin"));
  }

  private Term replace(List<Term> arguments) {
    List<Term> texts = to.searched(arguments);
    Type subject = texts.get(0).type();
    Type type =
        subject.withLength(
            LongMath.saturatedMultiply(
                subject.length(), Math.max(1, texts.get(2).type().length())));
    PacketLimit limit = new PacketLimit(type, server);
    Evaluator replacement = texts.get(2).code();
    Term withOrNull =
        Term.computed(
            Type.of(Kind.OPAQUE, 0),
            texts.subList(2, 3),
            row -> Optional.ofNullable(replacement.of(row)));
    boolean mariaDb = server.mariaDb();
    return Term.map(
        type,
        texts.get(0),
        texts.get(1),
        withOrNull,
        (String text, String from, Optional<String> given) -> {
          if (given.isEmpty()) {
            if (mariaDb && (from.isEmpty() || !text.contains(from))) {
              throw new RuleFailure(
                  "REPLACE has a NULL to put nowhere, which MariaDB notices only at times.");
            }
            return null;
          }
          String with = given.get();
          if (from.isEmpty()) {
            return text;
          }
          if ((long) text.length() * with.length() > limit.unchecked()) {
            limit.allow((Splitter.on(from).splitToStream(text).count() - 1) * with.length());
          }
          return limit.checked(text.replace(from, with));
        });
  }

  private Term pad(List<Term> arguments, boolean left) {
    List<Term> texts = spliced(arguments.get(0), arguments.get(2));
    Term count = to.count(arguments.get(1));
    Type type = texts.get(0).type().withLength(most(count));
    PacketLimit limit = new PacketLimit(type, server);
    int widest = server.characterSet(type.collation().charset()).widest();
    String unpadded = server.mariaDb() ? null : "";
    Term padded =
        Term.map(
            type,
            texts.get(0),
            count,
            texts.get(1),
            (String text, Long length, String filler) -> {
              long missing = length - Characters.count(text);
              if (missing <= 0) {
                return length < 0 ? null : Characters.slice(text, 0, length);
              }
              limit.allow(length * widest);
              if (filler.isEmpty()) {
                return unpadded;
              }
              String padding =
                  Characters.slice(
                      filler.repeat((int) missing / Characters.count(filler) + 1), 0, missing);
              return left ? padding + text : text + padding;
            });
    // A number that needed no padding stays in the character set that it was printed in.
    return server.mariaDb() && arguments.get(0).kind() != Kind.TEXT
        ? padded.refusing(Use.SPLICED, GARBLED, AS_CHAR)
        : padded;
  }

  private Term repeat(Term text, Term count) {
    Type type = text.type().withLength(text.type().length() * most(count));
    PacketLimit limit = new PacketLimit(type, server);
    return Term.map(
        type,
        text,
        count,
        (String value, Long times) -> {
          limit.allow(times * Characters.count(value));
          return limit.checked(value.repeat((int) Math.max(0, times)));
        });
  }

  private static long most(Term count) {
    return count.value() instanceof Long constant ? Math.max(0, constant) : Integer.MAX_VALUE;
  }

  private Term insert(List<Term> arguments) {
    List<Term> texts = spliced(arguments.get(0), arguments.get(3));
    Term span =
        Term.map(
            Type.of(Kind.OPAQUE, 0),
            to.count(arguments.get(1)),
            to.count(arguments.get(2)),
            (Long position, Long length) ->
                new long[] {position - 1, length < 0 ? Long.MAX_VALUE : position - 1 + length});
    Type type = texts.get(0).type().withLength(total(texts));
    PacketLimit limit = new PacketLimit(type, server);
    boolean mariaDb = server.mariaDb();
    Term subject = to.text(arguments.get(0));
    if (mariaDb
        && !subject.isConstant()
        && subject.type().collation().ascii()
        && !type.collation().ascii()) {
      throw new InvalidRule(
          "MariaDB garbles text that INSERT puts into the digits of a number.", AS_CHAR);
    }
    CharacterSet charset = server.characterSet(type.collation().charset());
    return Term.map(
        type,
        texts.get(0),
        span,
        texts.get(1),
        (String text, long[] cut, String with) -> {
          // MySQL checks the position against the bytes, so it may append to multibyte text.
          int end = mariaDb ? Characters.count(text) : charset.encode(text).length;
          if (cut[0] < 0 || cut[0] > Characters.count(text) || cut[0] >= end) {
            return text;
          }
          return limit.checked(
              Characters.slice(text, 0, cut[0])
                  + with
                  + Characters.slice(text, cut[1], Long.MAX_VALUE));
        });
  }

  private static Term reverse(Term text) {
    return text.map(text.type(), (String value) -> new StringBuilder(value).reverse().toString());
  }
}
