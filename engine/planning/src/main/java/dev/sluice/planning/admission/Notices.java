package dev.sluice.planning.admission;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.plan.Admission;
import dev.sluice.database.Dialect;
import dev.sluice.file.RuleYaml;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the user should know of a table's columns, with the line or the statement that settles it.
 */
public final class Notices {
  private Notices() {}

  public static List<String> of(TableEntry entry, Admission admission, Dialect target) {
    List<String> notices = new ArrayList<>();
    for (String column : admission.heldBack()) {
      notices.add(
          "The column %s of %s is held back, since %s. %s"
              .formatted(
                  column, entry.source(), why(entry, column, admission), remedy(entry, column)));
    }
    if (!admission.leftovers().isEmpty()) {
      notices.add(
          "%s still has old values in %s, which the source or the rules no longer give. Unless they are your own, drop them with: ALTER TABLE %s %s"
              .formatted(
                  entry.to(),
                  String.join(", ", admission.leftovers()),
                  target.name(entry.to()),
                  admission.leftovers().stream()
                      .map(name -> "DROP COLUMN " + target.quote(name))
                      .collect(joining(", "))));
    }
    return notices;
  }

  public static String why(TableEntry entry, String column, Admission admission) {
    if (admission.suspects(column)) {
      return "it may now hold the values of a hidden column";
    }
    return admission.hidden().isEmpty()
            && admission.suspect().isEmpty()
            && !entry.rules().concealsAny()
        ? "it is new, and another entry hides a column of that name"
        : "it is new, and this entry hides columns";
  }

  public static String remedy(TableEntry entry, String column) {
    if (entry.admit().stream().anyMatch(column::equalsIgnoreCase)) {
      return "It has changed since it was admitted. To let it in, apply the file once without it under admit, and then list it again.";
    }
    boolean listed = entry.descent().own() != null;
    TableEntry written = listed ? entry : entry.descent().patterns().get(0);
    return "To let it in, give the entry this line and run sluice apply: "
        + RuleYaml.line(
            "admit",
            Stream.concat(
                    written.admit().stream(),
                    Stream.of(listed ? column : entry.from().table() + "." + column))
                .toList());
  }
}
