package dev.sluice.core.plan;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an entry remembers of its source's columns, so that nothing new comes in unseen. It is kept
 * in the {@code sluice} database beside the entry's plan. Names are in lower case, except in the
 * last two lists.
 *
 * @param known the columns that the entry takes without {@code admit}
 * @param hidden the source columns, present or former, that the entry omits, masks or replaces
 * @param suspect names that may stand for the values of a hidden column, as after a rename
 * @param admit the entry's {@code admit}
 * @param ruled the names under the entry's {@code omit}, {@code only}, {@code mask} and {@code set}
 * @param formulas the expression of each generated column and default; absent where not yet read
 * @param heldBack the source columns that go nowhere until the user admits them
 * @param leftovers target columns that format 1 kept after the source or the rules lost them
 */
public record Admission(
    List<String> known,
    List<String> hidden,
    List<String> suspect,
    List<String> admit,
    List<String> ruled,
    @Nullable Map<String, String> formulas,
    List<String> heldBack,
    List<String> leftovers) {
  public static String fold(String column) {
    return column.toLowerCase(Locale.ROOT);
  }

  /** Sorted, so that equal admissions give equal text. */
  public static List<String> fold(Collection<String> columns) {
    return columns.stream().map(Admission::fold).distinct().sorted().toList();
  }

  public boolean holdsBack(String column) {
    return heldBack.stream().anyMatch(column::equalsIgnoreCase);
  }

  public boolean suspects(String column) {
    return suspect.contains(fold(column));
  }

  /** Whether the column's values reach the target as they are. */
  public boolean exposes(String column) {
    return !hidden.contains(fold(column)) && !suspects(column) && !holdsBack(column);
  }

  public Admission withKnown(Collection<String> names) {
    return new Admission(fold(names), hidden, suspect, admit, ruled, formulas, heldBack, leftovers);
  }

  /** What two shards of one entry remember together. */
  public Admission merge(Admission other) {
    BinaryOperator<List<String>> both =
        (own, theirs) -> fold(Stream.concat(own.stream(), theirs.stream()).toList());
    return new Admission(
        both.apply(known, other.known),
        both.apply(hidden, other.hidden),
        both.apply(suspect, other.suspect),
        admit,
        ruled,
        formulas,
        heldBack,
        leftovers);
  }

  /** With the other's suspects too, and admitting only what both admit. */
  public Admission strictAs(Admission other) {
    return new Admission(
        known,
        hidden,
        fold(Stream.concat(suspect.stream(), other.suspect.stream()).toList()),
        admit.stream().filter(other.admit::contains).toList(),
        ruled,
        formulas,
        heldBack,
        leftovers);
  }

  public Admission holdingBack(List<String> further) {
    return new Admission(
        known,
        hidden,
        suspect,
        admit,
        ruled,
        formulas,
        Stream.concat(heldBack.stream(), further.stream()).distinct().toList(),
        leftovers);
  }

  public Admission withLeftovers(List<String> names) {
    return new Admission(known, hidden, suspect, admit, ruled, formulas, heldBack, names);
  }
}
