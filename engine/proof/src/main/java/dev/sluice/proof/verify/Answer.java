package dev.sluice.proof.verify;

import dev.sluice.proof.compare.Buckets;
import dev.sluice.proof.compare.Finding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The bridge's answer to a {@link Question}.
 *
 * @param decided false if the table was not live under the question's plan throughout
 * @param findings the keys that truly differed, and those that are refused
 * @param unmended how many of them still differ after a repair
 * @param whole present for a table without a key, which is compared as a whole
 */
public record Answer(
    boolean decided, List<Finding> findings, int unmended, Buckets.@Nullable Figures whole) {
  public static final Answer UNDECIDED = new Answer(false, List.of(), 0, null);
}
