package dev.sluice.database.write;

import dev.sluice.core.lane.Outcome;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.core.value.Key;
import dev.sluice.database.DatabaseException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns the server's error into a reject. Its message may quote a value, so only names are kept.
 */
final class RefusedRow {
  private static final String QUOTED_NAME = "[`'\"]([^`'\"]+)[`'\"]";
  private static final Pattern COLUMN =
      Pattern.compile(
          "(?is).*(?:column|field|for key|constraint) (?:`[^`]*`\\.)*" + QUOTED_NAME + ".*");
  private static final Map<Integer, String> REASONS =
      Map.ofEntries(
          Map.entry(1048, "The target's column cannot be NULL."),
          Map.entry(1062, "Another row of the target holds the same value in a unique key."),
          Map.entry(1264, "The value is out of the range of the target's column."),
          Map.entry(1265, "The target's column would have to cut the value."),
          Map.entry(1292, "The value is not valid for the target's column."),
          Map.entry(
              1366, "The target's column cannot hold the value, or lacks one of its characters."),
          Map.entry(1406, "The value is too long for the target's column."),
          Map.entry(1452, "A foreign key of the target finds no parent row."),
          Map.entry(1526, "The target has no partition for the row."),
          Map.entry(3819, "A CHECK constraint of the target refused the row."),
          Map.entry(4025, "A CHECK constraint of the target refused the row."));

  private RefusedRow() {}

  static Outcome.Rejected of(Key key, DatabaseException failure, Plan plan) {
    boolean signalled = Fault.isSignal(failure);
    Matcher named = COLUMN.matcher(String.valueOf(failure.getMessage()));
    String name = !signalled && named.matches() ? named.group(1) : "";
    if (failure.code() == 1062) {
      name = indexColumns(name, plan.target());
    }
    String reason =
        signalled
            ? "A trigger of the target refused the row."
            : REASONS.getOrDefault(failure.code(), "The target refused the row.");
    return new Outcome.Rejected(
        key, name, reason + " (error " + failure.code() + ")", Fault.of(failure) == Fault.CLASH);
  }

  private static String indexColumns(String name, TableSchema target) {
    return target.indexes().stream()
        .filter(index -> name.equals(index.name()) || name.endsWith("." + index.name()))
        .map(index -> String.join(", ", index.columns()))
        .findFirst()
        .orElse(name);
  }
}
