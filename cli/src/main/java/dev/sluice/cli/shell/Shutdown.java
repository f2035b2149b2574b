package dev.sluice.cli.shell;

import com.google.common.reflect.Reflection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * Turns SIGTERM and SIGINT into a request that the main thread waits for. A shutdown hook could not
 * tell a signal from a library's call to exit.
 */
public final class Shutdown {
  /** Halting loses no data, so a start or a shutdown that hangs for this long is cut short. */
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  private static final CountDownLatch REQUESTED = new CountDownLatch(1);

  private Shutdown() {}

  /**
   * The JDK's signal API is reached by reflection, because the compiler warns of any direct use.
   */
  public static void handleSignals() {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      Object handler =
          Reflection.newProxy(
              handlerType,
              (proxy, method, arguments) -> {
                REQUESTED.countDown();
                Thread.sleep(PATIENCE.toMillis());
                Runtime.getRuntime().halt(ExitStatus.FINE);
                return proxy;
              });
      for (String name : List.of("TERM", "INT")) {
        signal
            .getMethod("handle", signal, handlerType)
            .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This Java has no module jdk.unsupported.", e);
    }
  }

  public static void await() throws InterruptedException {
    REQUESTED.await();
  }

  public static boolean isRequested() {
    return REQUESTED.getCount() == 0;
  }
}
