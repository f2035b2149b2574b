package dev.sluice.rules.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.rules.RuleFailure;
import dev.sluice.rules.number.Reals;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.SortedMap;
import java.util.TreeMap;

/** What MySQL makes of JSON text: keys sorted and unique, and scalars in one spelling. */
public final class NormalForm {
  /** Shorter keys come first. */
  public static final Comparator<String> KEY_ORDER =
      Comparator.comparing(
          (String key) -> key.getBytes(UTF_8),
          Comparator.comparingInt((byte[] bytes) -> bytes.length)
              .thenComparing(Arrays::compareUnsigned));

  private NormalForm() {}

  public static Json of(Json value) {
    if (value instanceof Json.Items items) {
      return new Json.Items(items.values().stream().map(NormalForm::of).toList());
    }
    if (value instanceof Json.Members members) {
      SortedMap<String, Json> sorted = new TreeMap<>(KEY_ORDER);
      for (int i = 0; i < members.values().size(); i++) {
        sorted.put(members.keys().get(i).text(), members.values().get(i));
      }
      return new Json.Members(
          sorted.keySet().stream()
              .map(key -> new Json.Scalar(JsonStrings.quote(key, false)))
              .toList(),
          sorted.values().stream().map(NormalForm::of).toList());
    }
    Json.Scalar scalar = (Json.Scalar) value;
    if (scalar.isString()) {
      return new Json.Scalar(JsonStrings.quote(scalar.text(), false));
    }
    return scalar.isNumber() ? new Json.Scalar(number(scalar.written())) : scalar;
  }

  private static String number(String written) {
    if (written.matches("-?\\d{1,20}")) {
      BigInteger whole = new BigInteger(written);
      if (whole.bitLength() <= (whole.signum() < 0 ? 63 : 64)) {
        return whole.toString();
      }
    }
    // Past these bounds MySQL's parser can miss the nearest double.
    BigDecimal exact =
        written.length() < 40 && !written.matches(".*[eE].?\\d{4,}")
            ? new BigDecimal(written)
            : null;
    if (exact == null || exact.unscaledValue().bitLength() > 53 || Math.abs(exact.scale()) > 22) {
      throw new RuleFailure("A number in JSON text has more digits than MySQL reads exactly.");
    }
    String printed = Reals.print(Double.parseDouble(written));
    return printed.matches("-?\\d+") ? printed + ".0" : printed;
  }
}
