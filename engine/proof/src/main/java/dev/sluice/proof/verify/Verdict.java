package dev.sluice.proof.verify;

import dev.sluice.proof.compare.Difference;
import java.util.EnumMap;
import java.util.Map;

/**
 * What {@code verify} found in one table.
 *
 * @param target the table
 * @param rows how many source rows were compared
 * @param counts how many keys there are of each kind
 * @param repaired how many were mended
 * @param undecided why the comparison could not be finished, or nothing
 * @param note something that the user should know about it, or nothing
 * @param comparable false if there is nothing to compare the target with
 */
public record Verdict(
    String target,
    long rows,
    Map<Difference.Kind, Long> counts,
    long repaired,
    String undecided,
    String note,
    boolean comparable) {
  public long count(Difference.Kind kind) {
    return counts.getOrDefault(kind, 0L);
  }

  public long differences() {
    return count(Difference.Kind.MISSING)
        + count(Difference.Kind.EXTRA)
        + count(Difference.Kind.DIFFERENT)
        + count(Difference.Kind.DISPUTED);
  }

  /** This verdict on a mirror, together with the one on its sink. */
  Verdict and(Verdict sink) {
    Map<Difference.Kind, Long> both = new EnumMap<>(Difference.Kind.class);
    both.putAll(counts);
    sink.counts.forEach((kind, count) -> both.merge(kind, count, Long::sum));
    return new Verdict(target, rows, both, repaired + sink.repaired, sink.undecided, note, true);
  }

  Verdict undecidedAs(String reason) {
    return new Verdict(target, rows, counts, repaired, reason, note, comparable);
  }

  /** Whether the table now equals the rules applied to its source, refused rows apart. */
  public boolean right() {
    return undecided.isEmpty() && differences() == repaired;
  }

  /** Whether the target is known to be right, or known to be wrong. */
  boolean isDecided() {
    return undecided.isEmpty() || differences() > repaired;
  }
}
