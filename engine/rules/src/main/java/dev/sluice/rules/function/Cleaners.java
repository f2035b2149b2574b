package dev.sluice.rules.function;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.RuleFailure;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.term.Coercions;
import dev.sluice.rules.term.Evaluator;
import dev.sluice.rules.term.Kind;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.term.Type;
import dev.sluice.rules.text.PhoneNumbers;
import dev.sluice.rules.time.DateParser;
import dev.sluice.rules.time.Moment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Functions that the servers lack. Each turns dirty text into a clean value or NULL. */
final class Cleaners {
  private static final String PARSE_DATE = "PARSE_DATE";
  private static final String PHONE_E164 = "PHONE_E164";

  /** Raise it when any answer of PARSE_DATE changes, so that the rows are written again. */
  private static final String PARSE_DATE_VERSION = "1";

  private final Server server;
  private final Coercions to;

  Cleaners(Server server) {
    this.server = server;
    this.to = new Coercions(server);
  }

  void addTo(FunctionTable table) {
    table.add(PARSE_DATE, 2, FunctionTable.MANY, this::parseDate);
    table.binary(PHONE_E164, this::phone);
  }

  private Term parseDate(List<Term> arguments) {
    List<DateParser> formats = arguments.stream().skip(1).map(Cleaners::format).toList();
    Type type =
        Type.of(
            formats.stream().anyMatch(DateParser::timed) ? Kind.DATETIME : Kind.DATE,
            formats.stream().mapToInt(DateParser::scale).max().orElseThrow());
    server.noteLacking(PARSE_DATE, PARSE_DATE_VERSION);
    return readable(arguments.get(0)).map(type, (String text) -> firstDate(text, formats));
  }

  private static DateParser format(Term term) {
    String written = term.required(String.class, "A date format");
    DateParser format = new DateParser(PARSE_DATE, written);
    if (!format.readsWholeDate()) {
      throw new InvalidRule(
          "The format '" + written + "' lacks a year, a month or a day, so it would never match.",
          "Add the missing part to both, as in PARSE_DATE(CONCAT(x, '-01'), '%Y-%m-%d').");
    }
    return format;
  }

  private static @Nullable Moment firstDate(String text, List<DateParser> formats) {
    for (DateParser format : formats) {
      Moment date = format.parseWhole(text);
      if (date != null) {
        return date;
      }
    }
    return null;
  }

  private Term phone(Term givenNumber, Term givenRegion) {
    Term number = readable(givenNumber);
    Term region = readable(givenRegion);
    if (region.value() instanceof String code && !PhoneNumbers.isRegion(code)) {
      throw new InvalidRule(
          "PHONE_E164 knows no region '" + code + "'.",
          "Use a two-letter ISO 3166 code such as 'US' or 'GB', or NULL if every number starts with +.");
    }
    server.noteLacking(PHONE_E164, PhoneNumbers.VERSION);
    Evaluator numbers = number.code();
    Evaluator regions = region.code();
    return Term.computed(
        to.generated(PhoneNumbers.MAX_LENGTH),
        List.of(number, region),
        row ->
            numbers.of(row) instanceof String text
                ? PhoneNumbers.e164(text, (String) regions.of(row))
                : null);
  }

  /**
   * The term as text, with bytes read as UTF-8. A column's value that is not valid in its character
   * set gives NULL.
   */
  private Term readable(Term term) {
    Term text = to.text(term);
    if (text.type().collation().binary()) {
      return text.map(text.type(), (String bytes) -> new String(bytes.getBytes(ISO_8859_1), UTF_8));
    }
    if (term.source() == null) {
      return text;
    }
    Evaluator column = text.code();
    return Term.computed(
        text.type(),
        List.of(text),
        row -> {
          try {
            return column.of(row);
          } catch (RuleFailure unreadable) {
            return null;
          }
        });
  }
}
