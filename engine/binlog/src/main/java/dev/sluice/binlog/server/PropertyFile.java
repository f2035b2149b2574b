package dev.sluice.binlog.server;

import com.google.common.primitives.Longs;
import dev.sluice.core.problem.Refusal;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A UTF-8 properties file whose values may hold {@code ${NAME}} and {@code ${NAME:default}}. */
final class PropertyFile {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{(\\w+)(?::([^}]*))?}");

  private final Path path;
  private final Map<String, String> environment;
  private final Properties properties = new Properties();

  PropertyFile(Path path, Map<String, String> environment) {
    this.path = path;
    this.environment = environment;
    try (Reader reader = Files.newBufferedReader(path)) {
      properties.load(reader);
    } catch (IOException | IllegalArgumentException e) {
      throw new Refusal(
          path + " cannot be read (" + e + ").", "Mend it, or point CANAL_CONF at another folder.");
    }
  }

  /** A variable's value is taken as it is, so that a password may hold anything. */
  String text(String key, String whenBlank) {
    String value =
        PLACEHOLDER
            .matcher(properties.getProperty(key, "").strip())
            .replaceAll(
                placeholder -> {
                  String name = placeholder.group(1);
                  String found = environment.getOrDefault(name, placeholder.group(2));
                  if (found == null) {
                    throw invalid(key, "names " + name + ", which is not set", "Export it.");
                  }
                  return Matcher.quoteReplacement(found);
                });
    return value.isEmpty() ? whenBlank : value;
  }

  long number(String key, long whenBlank, long most) {
    Long number = Longs.tryParse(text(key, Long.toString(whenBlank)));
    if (number == null || number < 0 || number > most) {
      throw invalid(key, "is not a number from 0 to " + most, "Correct it.");
    }
    return number;
  }

  Refusal invalid(String key, String fault, String remedy) {
    return new Refusal(key + " in " + path + " " + fault + ".", remedy);
  }
}
