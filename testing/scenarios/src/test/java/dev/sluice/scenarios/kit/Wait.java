package dev.sluice.scenarios.kit;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Waits on conditions, with patience enough for an emulated server on two busy cores. */
public final class Wait {
  private Wait() {}

  public static ConditionFactory until(String what) {
    return Awaitility.await(what)
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100))
        .atMost(Duration.ofSeconds(Integer.getInteger("sluice.patienceSeconds", 180)));
  }
}
