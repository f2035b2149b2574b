package dev.sluice.benchmark.process;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * The processes of one contender, from their start to their stop.
 *
 * @param children in the order in which they are stopped
 * @param failure what one of them prints when it has given up, though it lives on
 */
public record Running(List<Child> children, String failure) implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(10);
  private static final Duration POLL = Duration.ofMillis(10);
  private static final int POLLS_PER_HEALTH_CHECK = 100;

  public Usage usage() {
    return Usage.of(children.stream().flatMap(child -> child.family().stream()).toList());
  }

  /** Polls until something is so, and fails if the contender does. */
  public void await(String what, Callable<Boolean> isSo) throws Exception {
    Stopwatch waited = Stopwatch.createStarted();
    for (int polls = 1; !isSo.call(); polls++) {
      Thread.sleep(POLL.toMillis());
      if (polls % POLLS_PER_HEALTH_CHECK == 0) {
        requireHealthy();
        if (waited.elapsed().compareTo(PATIENCE) > 0) {
          throw failed("Waited in vain for " + what + ".");
        }
      }
    }
  }

  public void awaitOutput(String text) throws Exception {
    await(text, () -> children.get(0).output().contains(text));
  }

  public void requireHealthy() throws IOException {
    for (Child child : children) {
      if (!child.isAlive() || child.output().contains(failure)) {
        throw failed("The contender failed.");
      }
    }
  }

  /** An exception that shows the contender's last output. */
  public IllegalStateException failed(String message) throws IOException {
    StringBuilder text = new StringBuilder(message);
    for (Child child : children) {
      text.append('\n').append(child.lastWords());
    }
    return new IllegalStateException(text.toString());
  }

  @Override
  public void close() throws InterruptedException {
    for (Child child : children) {
      child.stop();
    }
  }
}
