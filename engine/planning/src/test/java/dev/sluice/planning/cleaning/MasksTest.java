package dev.sluice.planning.cleaning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.pipeline.Mask;
import dev.sluice.core.pipeline.MaskKey;
import dev.sluice.core.pipeline.Setting;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.SqlType;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MasksTest {
  private static final ColumnType TEXT = ColumnType.text(99, "utf8mb4_bin");
  private final Masks masks = new Masks(new MaskKey(Setting.literal("Jefe")));

  /** The second test case of RFC 4231. */
  @Test
  void hashIsHmacSha256OfTheText() {
    assertThat(masks.apply(Mask.HASH, "what do ya want for nothing?", TEXT))
        .isEqualTo("5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
    assertThat(masks.apply(Mask.HASH, 42L, ColumnType.of(SqlType.INT)))
        .isEqualTo(masks.apply(Mask.HASH, "42", TEXT));
  }

  @Test
  void anAddressIsValidAndIgnoresCaseAndPadding() {
    assertThat(masks.apply(Mask.EMAIL, " Ada@Example.org\t", TEXT))
        .matches("[a-z0-9]+@example\\.com")
        .isEqualTo(masks.apply(Mask.EMAIL, "ada@example.org", TEXT))
        .isNotEqualTo(masks.apply(Mask.EMAIL, "bo@example.org", TEXT));
  }

  @Test
  void digitsKeepTheFormatAndNoTwoNumbersShareAMask() {
    assertThat(masks.apply(Mask.DIGITS, "+1 (555) ０１０-0199", TEXT))
        .matches("\\+\\d \\(\\d{3}\\) [０-９]{3}-\\d{4}")
        .doesNotContain("0199");
    for (int length = 1; length <= 4; length++) {
      String form = "%0" + length + "d";
      assertThat(
              IntStream.range(0, (int) Math.pow(10, length))
                  .mapToObj(n -> masks.apply(Mask.DIGITS, form.formatted(n), TEXT)))
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void aNameHasOneWordOrTwo() {
    assertThat(masks.apply(Mask.NAME, "MARY", TEXT))
        .matches("[A-Z][a-z]+")
        .isEqualTo(masks.apply(Mask.NAME, "Mary ", TEXT));
    assertThat(masks.apply(Mask.NAME, "a b c", TEXT)).matches("[A-Z][a-z]+ [A-Z][a-z]+");
  }

  @Test
  void anotherKeyGivesOtherMasks() {
    Masks other = new Masks(new MaskKey(Setting.literal("other")));
    for (Mask mask : Mask.values()) {
      assertThat(other.apply(mask, "0123456789", TEXT))
          .isNotEqualTo(masks.apply(mask, "0123456789", TEXT));
    }
  }
}
