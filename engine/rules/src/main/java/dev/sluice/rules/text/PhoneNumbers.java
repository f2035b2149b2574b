package dev.sluice.rules.text;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.i18n.phonenumbers.NumberParseException;
import com.google.i18n.phonenumbers.PhoneNumberUtil;
import com.google.i18n.phonenumbers.Phonenumber.PhoneNumber;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Phone numbers, as libphonenumber reads them. A region is an ISO code in any letter case. */
public final class PhoneNumbers {
  /** The library's version, which decides what numbers are valid. */
  public static final String VERSION = version();

  /** A plus sign, a country code, and the longest national number that the library takes. */
  public static final int MAX_LENGTH = 1 + 3 + 17;

  private static final PhoneNumberUtil LIBRARY = PhoneNumberUtil.getInstance();

  private PhoneNumbers() {}

  public static boolean isRegion(String region) {
    return LIBRARY.getSupportedRegions().contains(code(region));
  }

  /** A valid number in E.164 form, or null. Without a known region, it must start with a plus. */
  public static @Nullable String e164(String text, @Nullable String region) {
    try {
      PhoneNumber number = LIBRARY.parse(text, region == null ? null : code(region));
      return LIBRARY.isValidNumber(number)
          ? LIBRARY.format(number, PhoneNumberUtil.PhoneNumberFormat.E164)
          : null;
    } catch (NumberParseException | IndexOutOfBoundsException noNumber) {
      // The library throws the second where "tel:" comes after ";phone-context=".
      return null;
    }
  }

  private static String code(String region) {
    return Ascii.toUpperCase(region.strip());
  }

  /** Reads Maven's record in the library's jar, since the topology's jar drops the manifest. */
  private static String version() {
    String path = "/META-INF/maven/com.googlecode.libphonenumber/libphonenumber/pom.properties";
    try (InputStream in = requireNonNull(PhoneNumberUtil.class.getResourceAsStream(path), path)) {
      Properties properties = new Properties();
      properties.load(in);
      return requireNonNull(properties.getProperty("version"), path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
