package dev.sluice.bridge.work;

import dev.sluice.core.pipeline.Edition;
import dev.sluice.core.report.BridgeReport;
import dev.sluice.core.report.TableReport;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the bridge knows of its own state, across sessions. Thread-safe. */
public final class Health {
  private static final Logger LOG = LoggerFactory.getLogger(Health.class);
  private static final String STARTING = "The bridge is starting.";
  private static final String MENDED = " (mended)";

  /** The monitor asks both servers twice a second, so this long a silence means that one hangs. */
  private static final long HUNG_NANOS = Duration.ofSeconds(6).toNanos();

  private long measuredAtNanos;

  private String trouble = STARTING;
  private String lastError = "";

  private long recordsBehind;
  private long sharedLagSeconds;
  private @Nullable Edition edition;
  private Supplier<List<TableReport>> tables = List::of;
  private List<Supplier<List<String>>> notes = List.of();

  /** Keeps the error that an earlier process reported, until there is a newer one. */
  public synchronized void recall(String earlierError) {
    lastError = lastError.isEmpty() ? earlierError : lastError;
  }

  synchronized void runs(Edition now) {
    edition = now;
  }

  public synchronized void connected(Supplier<List<TableReport>> reports, Edition running) {
    edition = running;
    tables = reports;
    measuredAtNanos = System.nanoTime();
    setTrouble("");
  }

  public synchronized void takeNotesFrom(List<Supplier<List<String>>> sources) {
    notes = sources;
  }

  /** Logs a fault when it begins and when it ends, not at each retry. */
  public synchronized void setTrouble(String now) {
    if (!now.isEmpty() && !now.equals(trouble)) {
      noteFault(now);
    } else if (now.isEmpty() && !trouble.isEmpty() && !trouble.equals(STARTING)) {
      LOG.info("Changes are flowing again.");
      lastError += lastError.endsWith(trouble) ? MENDED : "";
    }
    trouble = now;
  }

  /** Logs a fault and keeps it as the last error, without making the bridge unhealthy. */
  public synchronized void noteFault(String fault) {
    LOG.warn("{}", fault);
    lastError = Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + fault;
  }

  synchronized void measured(String now, long lag, long records) {
    // A monitor that is being stopped must not hide the fault that ended its session.
    if (!Thread.currentThread().isInterrupted()) {
      setTrouble(now);
      measuredAtNanos = System.nanoTime();
      sharedLagSeconds = lag;
      recordsBehind = records;
    }
  }

  public synchronized BridgeReport report() {
    if (trouble.isEmpty() && System.nanoTime() - measuredAtNanos > HUNG_NANOS) {
      setTrouble(
          "The source, the target or Kafka has not answered for several seconds. Check that each is running, and not overloaded.");
    }
    List<TableReport> reports = tables.get();
    return new BridgeReport(
        trouble,
        lastError,
        reports.stream().mapToLong(TableReport::lagSeconds).reduce(sharedLagSeconds, Math::max),
        sharedLagSeconds,
        recordsBehind,
        reports,
        notes.stream().flatMap(source -> source.get().stream()).toList(),
        edition);
  }
}
