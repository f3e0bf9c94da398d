# Example Prometheus rules for Plumbline, scraped as the job "plumbline". The metrics are described in docs/monitoring.md.
groups:
  - name: plumbline
    rules:
      - alert: PlumblineDown
        expr: up{job="plumbline"} == 0 or absent(up{job="plumbline"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Plumbline cannot be scraped, so none of its other alerts can fire.

      - alert: SchemaChangeBreaksReaders
        expr: plumbline_sources_outdated{severity="breaking"} > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} source(s) have a breaking upstream change."
          description: SELECT * FROM mz_source_schema_changes WHERE severity = 'breaking'

      - alert: SchemaChangeNotReviewed
        expr: plumbline_sources_outdated{severity="additive"} > 0
        for: 1d
        labels: {severity: info}
        annotations:
          summary: "{{ $value }} source(s) have had an additive change for a day."
          description: SELECT * FROM mz_source_schema_changes

      - alert: SchemaChecksFail
        expr: plumbline_sources{status="stalled"} > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} source(s) cannot be checked, and keep their last answer."
          description: SELECT name, error FROM mz_source_statuses WHERE status = 'stalled' AND type <> 'subsource'

      - alert: SchemaChecksAreStale
        expr: plumbline_sources_stale > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} source(s) have had no successful check in three intervals."
          description: SELECT name, status, schema_checked_at FROM mz_source_statuses JOIN mz_source_statistics USING (id) ORDER BY 3

      # A topology without a report has no violations, so the placement alerts need this one beside them.
      - alert: TopologyNotObserved
        expr: plumbline_topologies{status!="running"} > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} topologies are {{ $labels.status }}."
          description: SELECT name, status, error FROM conformance.topologies

      - alert: RangesUnavailable
        expr: plumbline_unavailable_ranges > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} range(s) take no writes."
          description: SELECT * FROM conformance.violations WHERE kind = 'unavailable'

      - alert: PlacementNeedsAction
        expr: plumbline_violating_objects{variant="bounded", outlook!="wait"} > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} object(s) have the outlook {{ $labels.outlook }}."
          description: SHOW CONFORMANCE WITH BOUNDS

      - alert: PlacementRepairIsSlow
        expr: plumbline_violations{variant="bounded", outlook="wait"} > 0
        for: 6h
        labels: {severity: info}
        annotations:
          summary: Some range has been waiting for repair at every scrape for six hours.
          description: SHOW CONFORMANCE WITH BOUNDS

      - alert: ParameterSyncFails
        expr: plumbline_parameter_sync_failing == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The parameter rules cannot be read, so the last good ones still decide.
          description: SELECT * FROM mz_system_parameter_sync

      - alert: HTTPLoginsThrottled
        expr: rate(plumbline_http_logins_total{result="throttled"}[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Some HTTP client keeps sending wrong passwords.
