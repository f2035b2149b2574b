# Prometheus alert rules for Sluice. List this file under rule_files, and name the scrape job sluice.
# docs/operations.md says what to do about each.
groups:
  - name: sluice
    rules:
      - alert: SluiceUnreachable
        expr: up{job="sluice"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: SluiceUnhealthy
        expr: max by (pipeline) (sluice_healthy) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.pipeline }} is not healthy. sluice status gives the cause."

      - alert: SluiceTableStopped
        expr: max by (pipeline, table) (sluice_table_state{state="stopped"}) == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.table }} needs a decision, which sluice status names."

      - alert: SluiceTableLeftPaused
        expr: max by (pipeline, table) (sluice_table_state{state="paused"}) == 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.table }} has been paused for an hour."

      - alert: SluiceLagging
        expr: max by (pipeline) (sluice_lag_seconds) > 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pipeline }} is {{ $value | humanizeDuration }} behind."

      - alert: SluiceRejects
        expr: max by (pipeline, table) (sluice_rejects) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.table }} lacks {{ $value }} refused row(s). sluice rejects lists them."

      - alert: SluiceAuditRepaired
        expr: max by (pipeline, table) (increase(sluice_audit_repairs_total[2h])) > 0
        labels: {severity: warning}
        annotations:
          summary: "The audit mended {{ $labels.table }}: someone else writes it, or a write missed the binlog."

      - alert: SluiceNotProved
        expr: time() - max by (pipeline, table) (sluice_proved_timestamp_seconds) > 86400
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.table }} was last proved right more than a day ago."
