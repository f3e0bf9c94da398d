package metrics

var (
	severity = label{"severity", []string{"breaking", "additive", "cosmetic"}}
	variant  = label{"variant", []string{"requested", "bounded"}}
	outlook  = label{"outlook", []string{"never", "blocked", "unknown", "manual", "wait"}}
)

var gauges = []*gauge{{
	name: "sources", help: "Sources by status. A stalled one's last check failed.",
	labels: []label{{"status", []string{"starting", "running", "stalled", "paused"}}},
	sql:    `SELECT status, count(*) AS value FROM mz_internal.mz_source_statuses WHERE type <> 'subsource' GROUP BY status`,
}, {
	name: "sources_outdated", help: "Sources whose upstream schema differs from the baseline, by their worst change.",
	labels: []label{severity},
	sql: `SELECT severity, count(*) AS value
		FROM (SELECT DISTINCT ON (source) severity FROM mz_internal.mz_source_schema_changes
			ORDER BY source, severity <> 'breaking', severity <> 'additive') worst
		GROUP BY severity`,
}, {
	name: "schema_changes", help: "Differences between upstreams and their baselines.",
	labels: []label{severity},
	sql:    `SELECT severity, count(*) AS value FROM mz_internal.mz_source_schema_changes GROUP BY severity`,
}, {
	name: "sources_stale", help: "Sources with no successful check in their last three intervals, whatever their status.",
	sql: `SELECT count(*) AS value FROM mz_catalog.mz_sources JOIN mz_internal.mz_source_statistics USING (id)
		WHERE parent_id IS NULL AND (schema_checked_at IS NULL OR now() - schema_checked_at > 3 * check_interval)`,
}, {
	name: "oldest_check_age_seconds", help: "The longest time since a source's last successful check began.",
	sql: `SELECT extract(epoch FROM now() - min(schema_checked_at)) AS value FROM mz_internal.mz_source_statistics`,
}, {
	name: "topologies", help: "Topologies by status. A starting one has no report, and a stalled one an old report or none.",
	labels: []label{{"status", []string{"starting", "running", "stalled"}}},
	sql:    `SELECT status, count(*) AS value FROM conformance.topologies GROUP BY status`,
}, {
	name: "violations", help: "Ways in which ranges fail their configs.",
	labels: []label{variant, outlook},
	sql:    `SELECT variant, outlook, count(*) AS value FROM conformance.violations GROUP BY variant, outlook`,
}, {
	name: "violating_objects", help: "Tables, indexes and partitions that are not placed as asked, by their worst outlook.",
	labels: []label{variant, outlook},
	sql: `SELECT 'requested' AS variant, requested_outlook AS outlook, count(*) AS value FROM conformance.objects GROUP BY 2
		UNION ALL SELECT 'bounded', bounded_outlook, count(*) FROM conformance.objects GROUP BY 2`,
}, {
	name: "unavailable_ranges", help: "Ranges that take no writes.",
	sql: `SELECT sum(r.unavailable_ranges) AS value
		FROM conformance.topologies t JOIN conformance.reports r ON r.topology = t.name AND r.report_id = t.report_id`,
}, {
	name: "parameter_overrides", help: "Stored overrides of parameters.",
	labels: []label{{"scope", []string{"cluster", "replica"}}},
	sql: `SELECT 'cluster' AS scope, count(*) AS value FROM mz_internal.mz_cluster_system_parameters
		UNION ALL SELECT 'replica', count(*) FROM mz_internal.mz_replica_system_parameters`,
}, {
	name: "parameter_sync_failing", help: "1 if the last reading of --parameters failed.",
	sql: `SELECT count(error) AS value FROM mz_internal.mz_system_parameter_sync`,
}, {
	name: "parameter_sync_warnings", help: "Parts of the rules in force that have no effect.",
	sql: `SELECT cardinality(warnings) AS value FROM mz_internal.mz_system_parameter_sync`,
}, {
	name: "parameter_sync_last_success_timestamp_seconds", help: "When --parameters last gave good rules; 0 if it has not since the start.",
	sql: `SELECT extract(epoch FROM last_success_at) AS value FROM mz_internal.mz_system_parameter_sync`,
}}
