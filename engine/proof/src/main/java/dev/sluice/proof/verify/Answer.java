package dev.sluice.proof.verify;

import dev.sluice.proof.compare.Finding;
import java.util.List;

/**
 * The bridge's answer to a {@link Question}.
 *
 * @param decided false if the table was not live under the question's plan throughout
 * @param findings the keys that truly differed, and those that are refused
 * @param unmended how many of them still differ after a repair
 */
public record Answer(boolean decided, List<Finding> findings, int unmended) {
  public static final Answer UNDECIDED = new Answer(false, List.of(), 0);
}
