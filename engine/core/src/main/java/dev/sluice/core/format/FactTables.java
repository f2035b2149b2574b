package dev.sluice.core.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.StringJoiner;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** How a plan stores a long table that was learnt from the source, such as a character set's. */
public final class FactTables {
  private FactTables() {}

  public static String pack(String text) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(packed)) {
      out.write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Base64.getEncoder().encodeToString(packed.toByteArray());
  }

  public static String unpack(String packed) {
    byte[] bytes = Base64.getDecoder().decode(packed);
    try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(bytes))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Joins hex numbers. One that is the previous plus 1 is written as {@code +}, so runs compress
   * well.
   */
  public static String join(List<String> numbers) {
    StringJoiner joined = new StringJoiner(",");
    String last = "";
    for (String number : numbers) {
      joined.add(number.equals(successor(last)) ? "+" : number);
      last = number;
    }
    return joined.toString();
  }

  public static List<String> split(String joined) {
    List<String> numbers = new ArrayList<>();
    String last = "";
    for (String number : Splitter.on(',').split(joined)) {
      last = number.equals("+") ? successor(last) : number;
      numbers.add(last);
    }
    return numbers;
  }

  private static String successor(String hex) {
    char[] digits = hex.toCharArray();
    for (int i = digits.length - 1; i >= 0; i--) {
      digits[i] = digits[i] == 'F' ? '0' : digits[i] == '9' ? 'A' : (char) (digits[i] + 1);
      if (digits[i] != '0') {
        return new String(digits);
      }
    }
    return "none";
  }
}
