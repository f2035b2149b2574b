package dev.sluice.web.watch;

import dev.sluice.core.report.TableReport;
import dev.sluice.status.PipelineStatus;
import dev.sluice.status.PipelineStatus.Table;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** A status as Prometheus metrics. A figure that is not known is left out, never given as 0. */
final class Metrics {
  private final Map<Gauge, GaugeSnapshot.Builder> gauges = new LinkedHashMap<>();
  private final Map<Counter, CounterSnapshot.Builder> counters = new LinkedHashMap<>();

  private enum Gauge {
    RUNNING("1 while a bridge holds the pipeline."),
    HEALTHY("1 while changes flow and no table is stopped or wrong."),
    LAG_SECONDS("The age of the oldest source change that is not in the target."),
    RECORDS_BEHIND("Records that wait in Kafka for the topology."),
    TABLE_STATE("1 for the state that a table is in."),
    REJECTS("Rows that are refused at present."),
    WRONG_ROWS("Rows that verify has found wrong, until the table is mended."),
    HELD_BACK_COLUMNS("Source columns that wait to be admitted."),
    PROVED_TIMESTAMP_SECONDS("When a table was last proved right.");

    private final String help;

    Gauge(String help) {
      this.help = help;
    }
  }

  private enum Counter {
    CHANGES_KEPT("Changes that were written to the target."),
    CHANGES_DROPPED("Changes that a keep rule dropped."),
    CHANGES_DELETED("Rows that left the source."),
    AUDIT_REPAIRS("Rows that the audit has had to mend.");

    private final String help;

    Counter(String help) {
      this.help = help;
    }
  }

  private Metrics() {}

  static MetricSnapshots of(PipelineStatus status) {
    Metrics metrics = new Metrics();
    Labels labels = Labels.of("pipeline", status.pipeline());
    metrics.add(Gauge.RUNNING, labels, status.running() ? 1 : 0);
    metrics.add(Gauge.HEALTHY, labels, status.healthy() ? 1 : 0);
    if (status.running()) {
      metrics.add(Gauge.LAG_SECONDS, labels, status.lagSeconds());
      metrics.add(Gauge.RECORDS_BEHIND, labels, status.recordsBehind());
    }
    status.tables().forEach(table -> metrics.add(table, labels.add("table", table.target())));
    MetricSnapshots.Builder all = MetricSnapshots.builder();
    metrics.gauges.values().forEach(gauge -> all.metricSnapshot(gauge.build()));
    metrics.counters.values().forEach(counter -> all.metricSnapshot(counter.build()));
    return all.build();
  }

  private void add(Table table, Labels labels) {
    for (TableReport.State state : TableReport.State.values()) {
      String name = lower(state);
      add(Gauge.TABLE_STATE, labels.add("state", name), name.equals(table.state()) ? 1 : 0);
    }
    add(Gauge.REJECTS, labels, table.rejects());
    add(Gauge.WRONG_ROWS, labels, table.wrongRows());
    add(Gauge.HELD_BACK_COLUMNS, labels, table.heldBack().size());
    if (table.provedAt() != null) {
      add(Gauge.PROVED_TIMESTAMP_SECONDS, labels, Instant.parse(table.provedAt()).getEpochSecond());
    }
    add(Counter.CHANGES_KEPT, labels, table.kept());
    table
        .dropped()
        .forEach((rule, rows) -> add(Counter.CHANGES_DROPPED, labels.add("rule", rule), rows));
    add(Counter.CHANGES_DELETED, labels, table.deleted());
    add(Counter.AUDIT_REPAIRS, labels, table.auditRepairs());
  }

  private void add(Gauge gauge, Labels labels, long value) {
    gauges
        .computeIfAbsent(
            gauge, key -> GaugeSnapshot.builder().name("sluice_" + lower(key)).help(key.help))
        .dataPoint(GaugeDataPointSnapshot.builder().labels(labels).value((double) value).build());
  }

  private void add(Counter counter, Labels labels, long value) {
    counters
        .computeIfAbsent(
            counter, key -> CounterSnapshot.builder().name("sluice_" + lower(key)).help(key.help))
        .dataPoint(CounterDataPointSnapshot.builder().labels(labels).value((double) value).build());
  }

  private static String lower(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
