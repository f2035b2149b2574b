package dev.sluice.file;

import dev.sluice.core.pipeline.Account;
import dev.sluice.core.pipeline.ScanLimits;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads {@code scans}. */
final class ScanSection {
  static final List<String> KEYS =
      List.of("rows-per-second", "max-threads-running", "max-replica-lag", "replicas");

  private ScanSection() {}

  static Optional<ScanLimits> read(Value value, @Nullable Account source) {
    ScanLimits usual = ScanLimits.DEFAULT;
    return value
        .section(KEYS)
        .map(
            section ->
                new ScanLimits(
                    section
                        .optional("rows-per-second")
                        .flatMap(rows -> rows.number(1, 100_000_000))
                        .orElse(usual.rowsPerSecond()),
                    section
                        .optional("max-threads-running")
                        .flatMap(threads -> threads.number(1, 100_000))
                        .orElse(usual.threadsRunning()),
                    section
                        .optional("max-replica-lag")
                        .flatMap(Value::duration)
                        .orElse(usual.replicaLag()),
                    section.optional("replicas").stream()
                        .flatMap(list -> list.items("A url of scans.replicas").stream())
                        .flatMap(url -> replica(url, source).stream())
                        .toList()));
  }

  private static Optional<Account> replica(Value value, @Nullable Account source) {
    return new ServerSections(value.variables())
        .url(value)
        .flatMap(
            url ->
                Optional.ofNullable(source)
                    .map(
                        account ->
                            new Account(url, account.user(), account.password(), value.line())));
  }
}
