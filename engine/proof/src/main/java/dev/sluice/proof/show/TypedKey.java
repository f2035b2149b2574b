package dev.sluice.proof.show;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Shard;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.Column;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.value.Key;
import dev.sluice.core.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads a key as a user types it: {@code 7}, {@code 7,eu}, {@code 7 eu} or {@code id=7 region=eu}.
 */
public final class TypedKey {
  /** More than any column has. A larger exponent would take all memory to spell out. */
  private static final int MOST_DIGITS = 100;

  private TypedKey() {}

  /** Takes a shard's name off the start of a merged table's key. Empty if it is another shard's. */
  public static Optional<List<String>> inShard(List<String> words, Plan plan) {
    Shard shard = plan.shard();
    List<String> parts = parts(words, plan.targetKey().size());
    if (shard == null || !shard.inKey() || parts.size() != plan.targetKey().size()) {
      return Optional.of(words);
    }
    List<String> own = new ArrayList<>(parts);
    for (Map.Entry<String, String> mark : shard.marks().entrySet()) {
      // A bare value names the shard only in front; further on it is the row's own.
      int named = own.indexOf(mark.getKey() + "=" + mark.getValue());
      if (named < 0 && !own.get(0).equals(mark.getValue())) {
        return Optional.empty();
      }
      own.remove(Math.max(named, 0));
    }
    return Optional.of(own);
  }

  private static List<String> parts(List<String> words, int columns) {
    return words.size() == 1 && columns > 1
        ? Splitter.on(',').trimResults().splitToList(words.get(0))
        : words;
  }

  public static Key parse(List<String> words, List<Column> columns) {
    return new Key(
        Streams.zip(
                inOrder(words, Column.names(columns)).stream(), columns.stream(), TypedKey::value)
            .toArray());
  }

  /** The text for each of a key's columns. */
  static List<String> inOrder(List<String> words, List<String> columns) {
    List<String> parts = parts(words, columns.size());
    if (parts.size() != columns.size()) {
      throw new Refusal(
          "The key has "
              + columns.size()
              + " column(s), "
              + columns
              + ", and "
              + parts.size()
              + " value(s) were given.",
          "Give one value for each, in that order.");
    }
    String[] values = new String[columns.size()];
    for (int i = 0; i < parts.size(); i++) {
      String part = parts.get(i);
      int equals = part.indexOf('=');
      int named =
          equals < 0 ? -1 : Iterables.indexOf(columns, part.substring(0, equals)::equalsIgnoreCase);
      int position = named < 0 ? i : named;
      if (values[position] != null) {
        throw new Refusal(
            "The key column " + columns.get(position) + " is given twice.",
            "Name each value's column, or give them in the order " + columns + ".");
      }
      values[position] = named < 0 ? part : part.substring(equals + 1).replaceAll("^'(.*)'$", "$1");
    }
    return List.of(values);
  }

  /** One value of a key, exactly as it is written. */
  public static Object value(String text, Column column) {
    try {
      return switch (column.type().family()) {
        case INTEGER -> Values.integer(new BigInteger(text));
        case DECIMAL -> decimal(text);
        case REAL ->
            column.type().sql() == SqlType.FLOAT
                ? (double) Float.parseFloat(text)
                : Double.parseDouble(text);
        case BYTES ->
            text.startsWith("0x")
                ? HexFormat.of().parseHex(text.substring(2))
                : text.getBytes(UTF_8);
        case TEMPORAL, TEXT, PRINTED -> text;
      };
    } catch (IllegalArgumentException e) {
      throw new Refusal(
          "'" + text + "' is no value of the key column " + column.name() + ".",
          "Give a " + column.type().declaration() + "; write bytes as 0x and hex digits.");
    }
  }

  private static BigDecimal decimal(String text) {
    BigDecimal number = new BigDecimal(text);
    Preconditions.checkArgument(Math.abs((long) number.scale()) <= MOST_DIGITS);
    return number;
  }
}
