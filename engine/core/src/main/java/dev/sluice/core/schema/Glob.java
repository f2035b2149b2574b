package dev.sluice.core.schema;

import com.google.common.base.Splitter;
import java.util.Collection;
import java.util.List;

/** A name in which {@code *} stands for any run of characters. */
public final class Glob {
  private Glob() {}

  public static boolean isPattern(String written) {
    return written.indexOf('*') >= 0;
  }

  /** Whether any of these names or patterns stands for a name, in any letter case. */
  public static boolean anyMatches(Collection<String> written, String name) {
    return written.stream().anyMatch(pattern -> matches(pattern, name, true));
  }

  public static boolean matches(String written, String name, boolean ignoreCase) {
    if (!isPattern(written)) {
      return ignoreCase ? written.equalsIgnoreCase(name) : written.equals(name);
    }
    List<String> parts = Splitter.on('*').splitToList(written);
    int at = 0;
    for (int i = 0; i < parts.size(); i++) {
      String part = parts.get(i);
      int last = name.length() - part.length();
      at = i == parts.size() - 1 ? Math.max(at, last) : at;
      while (!name.regionMatches(ignoreCase, at, part, 0, part.length())) {
        if (i == 0 || ++at > last) {
          return false;
        }
      }
      at += part.length();
    }
    return true;
  }
}
