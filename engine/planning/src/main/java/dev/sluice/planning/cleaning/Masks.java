package dev.sluice.planning.cleaning;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.hash.HashCode;
import com.google.common.hash.HashFunction;
import dev.sluice.core.pipeline.Mask;
import dev.sluice.core.pipeline.MaskKey;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.Family;
import dev.sluice.core.schema.SqlType;
import dev.sluice.core.value.Values;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The masks under one key. A value's mask depends only on its text, so it is the same in every
 * table.
 */
public final class Masks {
  private static final String COLLATION = "utf8mb4_general_ci";
  private static final int ROUNDS = 10;
  private static final int LONGEST_SHUFFLE = 64;

  private static final List<List<String>> SYLLABLES =
      Stream.of(
              "Al Am An Ar Bal Bel Ben Bran Cal Cam Car Cor Dal Dan Del Dor El Em Er Fal Fen Fer Gal Gar Gil Hal Han Hel Il Is Jan Jol Kal Kar Kel Lan Lar Len Lor Mal Mar Mel Mir Nal Nor Ol Or Pal Per Ral Ren Ros Sal Sam Sel Sor Tal Tam Tor Ul Val Ver Wil Zan",
              "ad al am an ar av ed el em en er es ev ian id il im in ir is iv od ol om on or os ov ul un ur ag",
              "a ah an ard as e ea el en er et ett ey i ia ie in ina io is o on or os son ton u us y yn ez ic")
          .map(Splitter.on(' ')::splitToList)
          .toList();

  private final HashFunction hmac;

  public Masks(MaskKey key) {
    this.hmac = key.hmac();
  }

  /** The type of a mask's values, given that of the values that it takes. */
  public static ColumnType typeOf(Mask mask, ColumnType raw) {
    return ColumnType.text(
        switch (mask) {
          case HASH -> 64;
          case EMAIL, NAME -> 40;
          case DIGITS ->
              raw.sql() == SqlType.JSON
                  ? Integer.MAX_VALUE
                  : raw.family() == Family.TEXT || raw.family() == Family.BYTES
                      ? Math.max(1, raw.length())
                      : Math.max(80, String.join(",", raw.labels()).length());
        },
        COLLATION);
  }

  String apply(Mask mask, Object value, ColumnType type) {
    if (mask == Mask.HASH && value instanceof byte[] bytes && type.family() != Family.TEXT) {
      return hmac.hashBytes(bytes).toString();
    }
    String text =
        value instanceof byte[] bytes
            ? Values.decode(bytes, type).orElseGet(() -> new String(bytes, UTF_8))
            : Fit.text(value, type);
    return switch (mask) {
      case HASH -> hmac.hashString(text, UTF_8).toString();
      case EMAIL -> "u" + seed(mask, plain(text)).toString().substring(0, 24) + "@example.com";
      case DIGITS -> digits(text);
      case NAME -> name(plain(text));
    };
  }

  private static String plain(String text) {
    return CharMatcher.whitespace().trimAndCollapseFrom(text, ' ').toLowerCase(Locale.ROOT);
  }

  /** No text starts with this byte, so one mask of a value tells nothing of another. */
  private HashCode seed(Mask mask, String text) {
    return hmac.newHasher().putByte((byte) -1).putString(mask.word() + " " + text, UTF_8).hash();
  }

  /** One word for one word, and two for more. */
  private String name(String text) {
    byte[] seed = seed(Mask.NAME, text).asBytes();
    StringBuilder name = new StringBuilder();
    for (int i = 0; i < SYLLABLES.size() * (text.contains(" ") ? 2 : 1); i++) {
      List<String> choices = SYLLABLES.get(i % SYLLABLES.size());
      name.append(i == SYLLABLES.size() ? " " : "")
          .append(choices.get(Byte.toUnsignedInt(seed[i]) % choices.size()));
    }
    return name.toString();
  }

  private String digits(String text) {
    int[] characters = text.codePoints().toArray();
    int[] places =
        IntStream.range(0, characters.length)
            .filter(i -> Character.isDigit(characters[i]))
            .toArray();
    for (int from = 0; from < places.length; from += LONGEST_SHUFFLE) {
      int[] run = Arrays.copyOfRange(places, from, Math.min(places.length, from + LONGEST_SHUFFLE));
      int[] digits =
          Arrays.stream(run).map(place -> Character.digit(characters[place], 10)).toArray();
      shuffle(digits);
      for (int i = 0; i < run.length; i++) {
        characters[run[i]] += digits[i] - Character.digit(characters[run[i]], 10);
      }
    }
    return new String(characters, 0, characters.length);
  }

  /**
   * A Feistel network: each round adds the digest of one half to the other. So no two numbers get
   * the same mask, and a join on them finds no false partner.
   */
  private void shuffle(int[] digits) {
    int middle = digits.length / 2;
    for (int round = 0; round < ROUNDS; round++) {
      int from = round % 2 == 0 ? 0 : middle;
      int to = round % 2 == 0 ? middle : digits.length;
      StringBuilder other = new StringBuilder(round + " ");
      for (int i = 0; i < digits.length; i++) {
        other.append(i >= from && i < to ? '_' : Character.forDigit(digits[i], 10));
      }
      byte[] pad = seed(Mask.DIGITS, other.toString()).asBytes();
      for (int i = from; i < to; i++) {
        digits[i] = (digits[i] + Byte.toUnsignedInt(pad[i - from])) % 10;
      }
    }
  }
}
