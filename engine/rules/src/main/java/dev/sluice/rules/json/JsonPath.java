package dev.sluice.rules.json;

import com.google.common.base.CharMatcher;
import dev.sluice.rules.InvalidRule;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A path to one value: keys and array positions, with no wildcards. */
public final class JsonPath {
  private static final Pattern STEP =
      Pattern.compile(
          "\\.([\\p{L}_][\\p{L}\\d_]*+)|\\.\"([^\"\\\\\\p{Cntrl}*]++)\"|\\[(\\d{1,9})]");

  /** Each is a key, or the {@code Integer} of a position. */
  private final List<Object> steps = new ArrayList<>();

  private final boolean mariaDb;

  public JsonPath(String written, boolean mariaDb) {
    this.mariaDb = mariaDb;
    Matcher step = STEP.matcher(written);
    int at = 1;
    while (at < written.length()
        && steps.size() < 30
        && step.region(at, written.length()).lookingAt()) {
      steps.add(
          step.group(3) != null
              ? Integer.valueOf(step.group(3))
              : step.group(step.group(1) != null ? 1 : 2));
      if (!mariaDb && step.group(1) != null && !CharMatcher.ascii().matchesAllOf(step.group(1))) {
        throw new InvalidRule(
            "MySQL wants quotes round the key " + step.group(1) + ".",
            "Write it as $.\"" + step.group(1) + "\".");
      }
      at = step.end();
    }
    if (!written.startsWith("$") || at != written.length()) {
      throw new InvalidRule(
          "The JSON path " + written + " is not a plain path to one value.",
          "Write up to 30 keys and positions, as in $.a.\"b c\"[0], with no wildcards or ranges.");
    }
  }

  /** The values at the path. Only MariaDB finds several, where a key occurs twice. */
  public List<Json> find(@Nullable Json root) {
    List<Json> found = root == null ? List.of() : List.of(root);
    for (Object step : steps) {
      List<Json> next = new ArrayList<>(1);
      for (Json value : found) {
        descend(value, step, next);
      }
      found = mariaDb || next.size() < 2 ? next : next.subList(next.size() - 1, next.size());
    }
    return found;
  }

  private void descend(Json value, Object step, List<Json> into) {
    if (step instanceof Integer position) {
      // A value that is no array counts as an array of one.
      List<Json> items = value instanceof Json.Items array ? array.values() : List.of(value);
      if (position < items.size()) {
        into.add(items.get(position));
      }
    } else if (value instanceof Json.Members members) {
      for (int i = 0; i < members.values().size(); i++) {
        if (members.keys().get(i).text().equals(step)) {
          into.add(members.values().get(i));
        }
      }
    }
  }
}
