package dev.sluice.rules.term;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.alibaba.fastjson2.JSON;
import com.google.common.base.Splitter;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.number.Reals;
import dev.sluice.rules.server.CharacterSet;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.server.ZoneOffsets;
import dev.sluice.rules.time.Moment;
import dev.sluice.rules.time.Times;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads a row's values into the forms that rules compute with. */
public final class ColumnTerms {
  private static final Pattern FIXED_POINT = Pattern.compile("\\(\\d+,(\\d+)\\)");

  private ColumnTerms() {}

  public static Term term(int index, Column column, Server server) {
    Term stored = new Term(Type.of(Kind.OPAQUE, 0), row -> row[index], 1, null, Map.of());
    Term term = read(stored, column, server);
    if (column.type().declaration().contains(" zerofill") && term.kind().numeric()) {
      term = refusingText(term, column, "ZEROFILL");
    }
    return new Term(term.type(), term.code(), 1, new Term.Source(column, stored), term.readings());
  }

  private static Term read(Term stored, Column column, Server server) {
    ColumnType type = column.type();
    return switch (type.sql()) {
      case TINYINT -> stored.as(Type.integer(3, type.unsigned()));
      case SMALLINT -> stored.as(Type.integer(5, type.unsigned()));
      case MEDIUMINT -> stored.as(Type.integer(8, type.unsigned()));
      case INT -> stored.as(Type.integer(10, type.unsigned()));
      case BIGINT -> stored.as(Type.integer(20, type.unsigned()));
      case BIT ->
          refusingText(stored.as(Type.integer((int) type.length() / 3 + 1, true)), column, "BIT");
      case YEAR ->
          stored
              .as(Type.integer(4, true))
              .refusing(
                  Use.DATE,
                  "The YEAR column " + column.name() + " is not a date.",
                  "Write CONCAT(x, '-01-01').")
              .reading(
                  Use.BESIDE_SIGNED,
                  () -> new Coercions(server).decimal(stored.as(Type.integer(4, true))))
              .reading(
                  Use.TEXT,
                  () ->
                      stored.map(
                          new Coercions(server).printed(4),
                          (Long year) -> year == 0 ? "0000" : year.toString()));
      case DECIMAL ->
          stored.as(
              Type.decimal((int) type.length() - type.scale(), type.scale())
                  .withUnsigned(type.unsigned()));
      case FLOAT, DOUBLE -> real(stored, column, server);
      case DATE -> stored.map(Type.DATE, Moment::ofPrinted);
      case DATETIME -> stored.map(Type.of(Kind.DATETIME, type.scale()), Moment::ofPrinted);
      case TIMESTAMP -> timestamp(stored, type, server.zone());
      case TIME -> stored.map(Type.of(Kind.TIME, type.scale()), Times::ofPrinted);
      case CHAR, VARCHAR, TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT -> text(stored, column, server);
      case BINARY, VARBINARY, TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB -> text(stored, column, server);
      case ENUM, SET -> labelled(stored, column, server);
      case JSON -> stored.as(Type.JSON);
      case UUID, INET4, INET6 ->
          stored
              .as(Type.text(45, new Collation("latin1_swedish_ci", Collation.Claim.NUMBER, true)))
              .refusing(Use.NUMBER, column.name() + " is not a number.", "Compare it with text.");
      case GEOMETRY, VECTOR -> stored;
    };
  }

  private static Term refusingText(Term term, Column column, String type) {
    return term.refusing(
        Use.TEXT,
        "The " + type + " column " + column.name() + " has no plain form as text.",
        "Write " + column.name() + " + 0 for its number.");
  }

  private static Term real(Term stored, Column column, Server server) {
    Matcher fixed = FIXED_POINT.matcher(column.type().declaration());
    if (fixed.find()) {
      return stored.as(Type.of(Kind.REAL, Integer.parseInt(fixed.group(1))));
    }
    Term term = stored.as(Type.DOUBLE);
    return column.type().sql() == SqlType.DOUBLE
        ? term
        : term.reading(
            Use.TEXT, () -> term.map(new Coercions(server).printed(40), Reals::printFloat));
  }

  private static Term timestamp(Term stored, ColumnType type, ZoneOffsets zone) {
    return stored.map(
        Type.of(Kind.DATETIME, type.scale()),
        (String printed) -> {
          Moment utc = Moment.ofPrinted(printed);
          return utc.zero() ? utc : utc.plusMicros(zone.at(utc.epochSecond()) * Times.SECOND);
        });
  }

  private static Term text(Term stored, Column column, Server server) {
    ColumnType type = column.type();
    if (type.sql() == SqlType.CHAR && server.modes().contains("PAD_CHAR_TO_FULL_LENGTH")) {
      throw new InvalidRule(
          "The source's SQL mode PAD_CHAR_TO_FULL_LENGTH changes the value of "
              + column.name()
              + ".",
          "Take it out of the global sql_mode, or make the column a VARCHAR.");
    }
    CharacterSet charset = server.characterSet(type.charset());
    return stored.map(
        Type.text(type.length(), collation(type)),
        value -> value instanceof byte[] bytes ? charset.decode(bytes) : value);
  }

  private static Term labelled(Term stored, Column column, Server server) {
    List<String> labels = column.type().labels();
    boolean set = column.type().sql() == SqlType.SET;
    IntStream lengths = labels.stream().mapToInt(String::length);
    int length = set ? lengths.sum() + labels.size() : lengths.max().orElse(0);
    Term term = stored.as(Type.text(length, collation(column.type())));
    if (column.type().charset().equals("binary")) {
      term = term.map(term.type(), (String label) -> new String(label.getBytes(UTF_8), ISO_8859_1));
    }
    if ((labels.size() > 53 && set)
        || labels.stream().anyMatch(label -> label.isEmpty() || column.type().garbles(label))) {
      return term.refusing(
          Use.NUMBER,
          "The number of a value of " + column.name() + " cannot be told from its label.",
          "Compare it with a label in quotes.");
    }
    Term number =
        stored.map(
            Type.integer(set ? 19 : 5, false),
            (String value) -> set ? mask(value, labels) : labels.indexOf(value) + 1L);
    return term.reading(
        Use.NUMBER,
        () -> server.mariaDb() ? number : new Coercions(server).real(number).as(Type.DOUBLE));
  }

  private static long mask(String value, List<String> labels) {
    long mask = 0;
    for (String label : Splitter.on(',').omitEmptyStrings().split(value)) {
      mask |= 1L << labels.indexOf(label);
    }
    return mask;
  }

  private static Collation collation(ColumnType type) {
    String name = Objects.requireNonNullElse(type.collation(), "binary");
    return new Collation(name, Collation.Claim.COLUMN, type.charset().equals("ascii"));
  }
}
