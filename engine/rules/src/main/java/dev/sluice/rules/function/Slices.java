package dev.sluice.rules.function;

import com.google.common.base.Splitter;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.term.Coercions;
import dev.sluice.rules.term.Literals;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.term.Type;
import dev.sluice.rules.text.Characters;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Functions that give a part of a text, or its length. None of them heeds the collation. */
final class Slices {
  private final Server server;
  private final Coercions to;

  Slices(Server server) {
    this.server = server;
    this.to = new Coercions(server);
  }

  void addTo(FunctionTable table) {
    table.add("TRIM BOTH", 1, 2, terms -> trim(terms, true, true));
    table.add("TRIM LEADING", 1, 2, terms -> trim(terms, true, false));
    table.add("TRIM TRAILING", 1, 2, terms -> trim(terms, false, true));
    table.add("TRIM", 1, 1, terms -> trim(terms, true, true));
    table.add("LTRIM", 1, 1, terms -> trim(terms, true, false));
    table.add("RTRIM", 1, 1, terms -> trim(terms, false, true));
    table.binary(
        "LEFT", (text, count) -> end(text, count, (value, n) -> Characters.slice(value, 0, n)));
    table.binary(
        "RIGHT",
        (text, count) ->
            end(
                text,
                count,
                (value, n) ->
                    Characters.slice(value, Characters.count(value) - n, Integer.MAX_VALUE)));
    table.add("SUBSTRING,SUBSTR,MID", 2, 3, this::substring);
    table.add("SUBSTRING_INDEX", 3, 3, this::substringIndex);
    table.unary(
        "CHAR_LENGTH,CHARACTER_LENGTH",
        term ->
            to.text(term)
                .map(Type.integer(10, false), (String text) -> (long) Characters.count(text)));
    table.unary(
        "LENGTH,OCTET_LENGTH",
        term ->
            to.bytes(term).map(Type.integer(10, false), (String bytes) -> (long) bytes.length()));
    table.unary(
        "ASCII",
        term ->
            to.bytes(term)
                .map(
                    Type.integer(3, false),
                    (String bytes) -> bytes.isEmpty() ? 0L : (long) bytes.charAt(0)));
  }

  private Term trim(List<Term> arguments, boolean leading, boolean trailing) {
    if (arguments.size() == 1) {
      Term text = to.string(arguments.get(0));
      return text.map(text.type(), (String value) -> trim(value, " ", leading, trailing));
    }
    List<Term> texts = to.searched(arguments);
    return Term.map(
        texts.get(0).type(),
        texts.get(0),
        texts.get(1),
        (String value, String cut) -> trim(value, cut, leading, trailing));
  }

  private static String trim(String text, String cut, boolean leading, boolean trailing) {
    int start = 0;
    int end = text.length();
    while (leading && !cut.isEmpty() && text.startsWith(cut, start)) {
      start += cut.length();
    }
    while (trailing
        && !cut.isEmpty()
        && end - cut.length() >= start
        && text.startsWith(cut, end - cut.length())) {
      end -= cut.length();
    }
    return text.substring(start, end);
  }

  private Term end(Term given, Term count, BiFunction<String, Long, @Nullable Object> part) {
    Term text = to.string(given);
    return Term.map(atMost(text, count), text, to.count(count), part);
  }

  private static Type atMost(Term text, Term count) {
    long length = text.type().length();
    return text.type()
        .withLength(
            count.value() instanceof Long most ? Math.max(0, Math.min(most, length)) : length);
  }

  private Term substring(List<Term> arguments) {
    Term text = to.string(arguments.get(0));
    Term count = arguments.size() > 2 ? arguments.get(2) : Literals.integer(Integer.MAX_VALUE);
    return Term.map(
        atMost(text, count),
        text,
        to.count(arguments.get(1)),
        to.count(count),
        (String value, Long position, Long length) -> {
          long from = position < 0 ? Characters.count(value) + position : position - 1;
          return from < 0 ? "" : Characters.slice(value, from, from + length);
        });
  }

  private Term substringIndex(List<Term> arguments) {
    List<Term> texts = to.searched(arguments.subList(0, 2));
    boolean multibyte = server.characterSet(texts.get(0).type().collation().charset()).widest() > 1;
    return Term.map(
        texts.get(0).type(),
        texts.get(0),
        texts.get(1),
        to.count(arguments.get(2)),
        (String text, String delimiter, Long count) -> {
          if (count == 0 || delimiter.isEmpty()) {
            return "";
          }
          return count > 0 || multibyte
              ? fromLeft(text, delimiter, count)
              : fromRight(text, delimiter, -count);
        });
  }

  /** In multibyte text the servers find delimiters from the left, even to count from the right. */
  private static String fromLeft(String text, String delimiter, long count) {
    List<String> parts = Splitter.on(delimiter).splitToList(text);
    int taken = (int) Math.min(Math.abs(count), parts.size());
    return String.join(
        delimiter,
        count > 0 ? parts.subList(0, taken) : parts.subList(parts.size() - taken, parts.size()));
  }

  private static String fromRight(String text, String delimiter, long count) {
    int at = text.length();
    for (long found = 0; found < count; found++) {
      at = text.lastIndexOf(delimiter, at - delimiter.length());
      if (at < 0) {
        return text;
      }
    }
    return text.substring(at + delimiter.length());
  }
}
