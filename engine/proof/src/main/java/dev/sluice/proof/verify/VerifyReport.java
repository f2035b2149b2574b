package dev.sluice.proof.verify;

import dev.sluice.proof.compare.Difference;
import dev.sluice.proof.compare.Finding;
import java.util.List;

/**
 * A table's {@link Verdict} with some of its findings, as scripts get it.
 *
 * @param target the table
 * @param right whether it now equals the rules applied to its source
 * @param comparable false if there is nothing to compare it with, which is no fault
 * @param decided false if the comparison could not be finished
 * @param rows how many source rows were compared
 * @param missing how many keys the target lacked
 * @param extra how many it should not have had
 * @param different how many had other values
 * @param disputed on how many the source server and Sluice disagree about a rule
 * @param refused how many are rightly absent
 * @param repaired how many were mended
 * @param note something that the user should know, or nothing
 * @param findings the first keys of each kind
 */
public record VerifyReport(
    String target,
    boolean right,
    boolean comparable,
    boolean decided,
    long rows,
    long missing,
    long extra,
    long different,
    long disputed,
    long refused,
    long repaired,
    String note,
    List<Finding> findings) {

  static VerifyReport of(Verdict verdict, List<Finding> findings) {
    return new VerifyReport(
        verdict.target(),
        verdict.comparable() && verdict.right(),
        verdict.comparable(),
        verdict.comparable() && verdict.undecided().isEmpty(),
        verdict.rows(),
        verdict.count(Difference.Kind.MISSING),
        verdict.count(Difference.Kind.EXTRA),
        verdict.count(Difference.Kind.DIFFERENT),
        verdict.count(Difference.Kind.DISPUTED),
        verdict.count(Difference.Kind.REFUSED),
        verdict.repaired(),
        (verdict.undecided() + " " + verdict.note()).strip(),
        findings);
  }
}
