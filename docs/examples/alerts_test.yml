# promtool test rules docs/examples/alerts_test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: each alert fires
    interval: 1m
    input_series:
      - {series: 'up{job="plumbline"}', values: 0x1500}
      - {series: 'plumbline_sources_outdated{severity="breaking"}', values: 1x1500}
      - {series: 'plumbline_sources_outdated{severity="additive"}', values: 1x1500}
      - {series: 'plumbline_sources{status="stalled"}', values: 1x1500}
      - {series: plumbline_sources_stale, values: 1x1500}
      - {series: 'plumbline_topologies{status="stalled"}', values: 1x1500}
      - {series: plumbline_unavailable_ranges, values: 1x1500}
      - {series: 'plumbline_violating_objects{variant="bounded", outlook="never"}', values: 1x1500}
      - {series: 'plumbline_violations{variant="bounded", outlook="wait"}', values: 1x1500}
      - {series: plumbline_parameter_sync_failing, values: 1x1500}
      - {series: 'plumbline_http_logins_total{result="throttled"}', values: 0+1x1500}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 0m
        exp_samples: [{labels: '{alertname="SchemaChangeBreaksReaders"}', value: 1}]
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 25h
        exp_samples: [{value: 11}]

  - name: a sound server, with what needs nobody, raises none
    interval: 1m
    input_series:
      - {series: 'up{job="plumbline"}', values: 1x60}
      - {series: 'plumbline_sources{status="running"}', values: 3x60}
      - {series: 'plumbline_sources_outdated{severity="cosmetic"}', values: 1x60}
      - {series: 'plumbline_topologies{status="running"}', values: 1x60}
      - {series: 'plumbline_violating_objects{variant="bounded", outlook="wait"}', values: 1x60}
      - {series: 'plumbline_violating_objects{variant="requested", outlook="never"}', values: 1x60}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 1h, exp_samples: []}

  - name: a job with no target counts as down
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples: [{labels: '{alertname="PlumblineDown"}', value: 1}]
