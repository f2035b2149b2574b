package dev.sluice.bridge.sequence;

import dev.sluice.core.pipeline.Retention;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * When each twelfth of the lanes' allowance was used up, so that a size can be turned into a time.
 * It is committed whenever it changes.
 *
 * @param epochMillis the last nine such moments, in order
 */
public record Milestones(List<Long> epochMillis) {
  public static final String KEY = "milestones";
  public static final Milestones NONE = new Milestones(List.of());

  /**
   * The rest of the allowance is for the step under way, and for segments that are partly applied.
   */
  private static final int KEPT = 9;

  static long stepBytes(Retention retention) {
    return Math.max(1, retention.bytes() / 12);
  }

  Milestones after(long steps, long nowMillis) {
    List<Long> all = new ArrayList<>(epochMillis);
    all.addAll(Collections.nCopies((int) Math.min(steps, KEPT), nowMillis));
    return new Milestones(List.copyOf(all.subList(Math.max(0, all.size() - KEPT), all.size())));
  }

  /** The records from before this moment are beyond the allowance. */
  public long excessBefore() {
    return epochMillis.size() < KEPT ? 0 : epochMillis.get(0);
  }
}
