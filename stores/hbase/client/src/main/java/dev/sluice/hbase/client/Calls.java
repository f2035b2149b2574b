package dev.sluice.hbase.client;

import dev.sluice.core.problem.Refusal;
import java.io.IOException;
import java.util.Objects;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;

/** Makes calls into HBase's client, and turns their failures into one line with a remedy. */
final class Calls {
  interface Call<T> {
    T make() throws IOException;
  }

  private Calls() {}

  /** Hadoop finds its classes and its defaults through the thread's class loader. */
  static <T> T make(Call<T> call) {
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    thread.setContextClassLoader(Calls.class.getClassLoader());
    try {
      return call.make();
    } catch (Refusal e) {
      throw e;
    } catch (IOException | RuntimeException | LinkageError e) {
      if (e.getCause() instanceof InterruptedException) {
        thread.interrupt();
      }
      throw refusal(
          "HBase failed",
          e,
          "Check that it runs, that hbase.site describes it, and that this account may use the table.");
    } finally {
      thread.setContextClassLoader(usual);
    }
  }

  static Refusal refusal(String what, Throwable failure, String remedy) {
    Throwable root =
        failure instanceof RetriesExhaustedWithDetailsException batch
                && batch.getNumExceptions() > 0
            ? batch.getCause(0)
            : failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String reason = Objects.toString(root.getMessage(), "").lines().findFirst().orElse("");
    Refusal refusal =
        new Refusal(
            "%s (%s: %s).".formatted(what, root.getClass().getSimpleName(), reason), remedy);
    refusal.addSuppressed(failure);
    return refusal;
  }
}
