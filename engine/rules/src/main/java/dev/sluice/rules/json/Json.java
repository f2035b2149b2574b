package dev.sluice.rules.json;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;

/** A JSON value, with its scalars and keys spelt as they were written. */
public sealed interface Json {
  /** A string with its quotes, a number, true, false or null. */
  record Scalar(String written) implements Json {
    public boolean isString() {
      return written.charAt(0) == '"';
    }

    public boolean isNumber() {
      return written.charAt(0) == '-' || Character.isDigit(written.charAt(0));
    }

    /** A string's content, or another scalar's spelling. */
    public String text() {
      return isString() ? JsonStrings.unquote(written) : written;
    }
  }

  /** An array. */
  record Items(List<Json> values) implements Json {}

  /** An object. A key may occur twice. */
  record Members(List<Scalar> keys, List<Json> values) implements Json {}

  /** With one space after each comma and colon, as both servers print. */
  default String print() {
    if (this instanceof Items items) {
      return items.values.stream().map(Json::print).collect(joining(", ", "[", "]"));
    }
    if (this instanceof Members members) {
      return IntStream.range(0, members.values.size())
          .mapToObj(i -> members.keys.get(i).written + ": " + members.values.get(i).print())
          .collect(joining(", ", "{", "}"));
    }
    return ((Scalar) this).written;
  }
}
