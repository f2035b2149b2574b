package dev.sluice.bridge.sequence;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TablePattern;
import dev.sluice.file.RuleYaml;
import java.util.List;
import java.util.stream.Stream;

/**
 * Tells which tables may be written by logged statements without raising a doubt, and remembers the
 * others that keep doing so. Thread-safe.
 */
public final class StatementWrites {
  /**
   * The heartbeats and settings of Amazon RDS and Alibaba RDS, and the results of Percona's tools.
   */
  private static final List<TablePattern> HOUSEKEEPING =
      Stream.of(
              "mysql.rds_*",
              "mysql.ha_health_check",
              "percona.checksums",
              "percona.heartbeat",
              "percona.dsns")
          .map(name -> new TablePattern(TableName.parse(name).orElseThrow()))
          .toList();

  private static final int OFTEN = 3;
  private static final int MOST_REMEMBERED = 1_000;

  private final List<TablePattern> harmless;
  private final Multiset<TableName> culprits = ConcurrentHashMultiset.create();

  public StatementWrites(List<TablePattern> declared) {
    this.harmless = Stream.concat(HOUSEKEEPING.stream(), declared.stream()).toList();
  }

  /** Counts a write to a table that is not followed, and returns whether it raises a doubt. */
  boolean raisesDoubt(TableName written) {
    if (harmless.stream().anyMatch(pattern -> !pattern.among(List.of(written)).isEmpty())) {
      return false;
    }
    if (culprits.elementSet().size() < MOST_REMEMBERED || culprits.contains(written)) {
      culprits.add(written);
    }
    return true;
  }

  /** Suggestions for the user. */
  public List<String> notes() {
    return culprits.entrySet().stream()
        .filter(culprit -> culprit.getCount() >= OFTEN)
        .map(culprit -> culprit.getElement().toString())
        .sorted()
        .limit(5)
        .map(
            table ->
                "Writes to %s are logged as statements, and each makes Sluice compare every table. If they change no followed table, not even through a trigger or a function, add this to the file and restart: %s"
                    .formatted(table, RuleYaml.line("harmless-tables", List.of(table))))
        .toList();
  }
}
