package dev.sluice.cli.embedded;

import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.storm.policy.IWaitStrategy;

/**
 * How a bolt waits for tuples, which Storm makes it poll for: briefly while they keep coming, and
 * longer after a quiet second, so that an idle pipeline costs little.
 */
public final class IdleWait implements IWaitStrategy {
  private static final long BUSY_NANOS = 500_000;
  private static final long QUIET_NANOS = 20_000_000;
  private static final int BUSY_POLLS = 2_000;

  @Override
  public void prepare(Map<String, Object> conf, WaitSituation situation) {}

  @Override
  public int idle(int emptyPolls) {
    LockSupport.parkNanos(emptyPolls < BUSY_POLLS ? BUSY_NANOS : QUIET_NANOS);
    return Math.min(emptyPolls + 1, BUSY_POLLS);
  }
}
