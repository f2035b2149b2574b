package dev.sluice.web.watch;

import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.proof.compare.Throttle;
import dev.sluice.proof.verify.Verifier;
import dev.sluice.proof.verify.VerifyReport;
import dev.sluice.web.api.Answers;
import dev.sluice.web.api.Databases;
import org.jspecify.annotations.Nullable;

/** One run of verify on one table, in a thread of its own. */
final class VerifyJob {
  private static final int KEYS_OF_A_KIND = 100;

  /**
   * A run, as the API gives it.
   *
   * @param state {@code none}, {@code running}, {@code done}, {@code cancelled} or {@code failed}
   * @param repair whether it mends what it finds
   * @param detail how far it is, or why it failed
   * @param report present once it is done
   */
  public record View(String state, boolean repair, String detail, @Nullable VerifyReport report) {
    static final View NONE = new View("none", false, "", null);
  }

  private static final String RUNNING = "running";

  private final boolean repair;
  private final Thread thread;
  private volatile View view;

  private VerifyJob(Databases databases, TableEntry entry, boolean repair) {
    this.repair = repair;
    this.view = new View(RUNNING, repair, "starting", null);
    this.thread = new Thread(() -> view = run(databases, entry), "verify");
  }

  static VerifyJob start(Databases databases, TableEntry entry, boolean repair) {
    VerifyJob job = new VerifyJob(databases, entry, repair);
    job.thread.setDaemon(true);
    job.thread.start();
    return job;
  }

  View view() {
    return view;
  }

  boolean isRunning() {
    return view.state.equals(RUNNING);
  }

  void await() throws InterruptedException {
    thread.join();
  }

  void cancel() {
    thread.interrupt();
  }

  private View run(Databases databases, TableEntry entry) {
    try {
      VerifyReport report =
          databases.underRunningRules(
              servers ->
                  new Verifier(databases.pipeline(), servers, repair, Throttle.DEFAULT)
                      .report(
                          entry,
                          progress -> view = new View(RUNNING, repair, progress, null),
                          KEYS_OF_A_KIND));
      return new View("done", repair, "", report);
    } catch (InterruptedException e) {
      return new View("cancelled", repair, "", null);
    } catch (RuntimeException e) {
      return new View("failed", repair, Answers.describe(e).text(), null);
    }
  }
}
