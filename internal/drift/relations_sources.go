package drift

import (
	"time"

	"github.com/plumbline-db/plumbline/internal/drift/ledger"
	"github.com/plumbline-db/plumbline/internal/drift/schedule"
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

func (f *feature) relations() []*plan.Table {
	statistics := statisticsTable().Declare()
	return []*plan.Table{
		f.sourcesTable().Declare(), statistics, statisticsView(statistics),
		statusesTable().Declare(), statusHistoryTable().Declare(),
		changesTable().Declare(), schemaHistoryTable().Declare(), columnsTable().Declare(),
		databaseTables("postgres", "PostgreSQL").Declare(), databaseTables("mysql", "MySQL").Declare(),
		topicsTable().Declare(), subjectsTable().Declare(),
	}
}

// ofSource reads something that only a top source has, and ofSubsource something that only a subsource has.
func ofSource(get func(entity) string) func(entity) string {
	return func(e entity) string {
		if e.table != nil {
			return ""
		}
		return get(e)
	}
}

func ofSubsource(get func(entity) string) func(entity) string {
	return func(e entity) string {
		if e.table == nil {
			return ""
		}
		return get(e)
	}
}

func (f *feature) sourcesTable() relation.Table[entity] {
	return entityTable("mz_catalog.mz_sources", "Sources, and a subsource for each table or topic of their baselines.", false,
		relation.Text("id", "The id of the source or subsource.", entity.id),
		relation.Text("name", "Its name. Those of subsources need not be unique.", entity.name),
		relation.Text("type", "postgres, mysql, kafka or subsource.", entity.kind),
		relation.OptionalText("parent_id", "The source that a subsource belongs to.",
			ofSubsource(func(e entity) string { return e.view.ID })),
		relation.OptionalText("connection_id", "A source's connection; see mz_connections.",
			ofSource(func(e entity) string { return e.view.Upstream.ConnectionID })),
		relation.Text("cluster_id", "The cluster that runs its checks; see mz_clusters.", func(e entity) string { return e.view.ClusterID }),
		relation.OptionalText("create_sql", "The statement that would create a source as it is now.",
			ofSource(func(e entity) string { return f.createSQL(e.snapshot, e.view.Source) })),
		relation.OptionalText("upstream_name", "A subsource's schema.table, or its topic.",
			ofSubsource(func(e entity) string { return e.table.Name.String() })),
		relation.Of("check_interval", types.Interval, "The interval in force between a source's checks: its own, or its cluster's.",
			func(e entity) types.Value {
				if e.table != nil {
					return types.Null
				}
				return types.NewDuration(schedule.Paces(f.clusters, e.snapshot)(e.view.Source).Interval)
			}),
	)
}

func statisticsTable() relation.Table[entity] {
	return entityTable("mz_internal.mz_raw_source_statistics", "The rows behind mz_source_statistics.", true,
		relation.Text("id", "The id of the source or subsource; see mz_sources.", entity.id),
		relation.OptionalText("replica_id", "The replica that runs its checks; NULL while it is paused.",
			func(e entity) string { return e.view.ReplicaID }),
		relation.Bigint("messages_received", "The messages that FOLLOW has seen since the server started.",
			func(e entity) int64 { return e.counters().Messages }),
		relation.Bigint("bytes_received", "The bytes in those messages.", func(e entity) int64 { return e.counters().Bytes }),
		relation.Bigint("updates_committed", "The inserts, updates, deletes or records among them.",
			func(e entity) int64 { return e.counters().Updates }),
		relation.OptionalBigint("offset_known", "The end of the upstream's stream, as FOLLOW last saw it; NULL if not known.",
			func(e entity) (int64, bool) { return e.counters().Known, e.counters().HasOffsets }),
		relation.OptionalBigint("offset_committed", "How far FOLLOW has read the stream; NULL if not known.",
			func(e entity) (int64, bool) { return e.counters().Committed, e.counters().HasOffsets }),
		relation.Of("schema_outdated", types.Bool,
			"Whether the upstream's schema differs from the baseline, as mz_source_schema_changes lists; NULL while there is no baseline.",
			entity.outdated),
		relation.Time("schema_checked_at", "When the last successful check began.", entity.checkedAt),
		relation.OptionalText("schema_fingerprint",
			"A hash of the schema last observed, for ACCEPT SCHEMA ... AS OF; NULL for a table that is gone.", entity.fingerprint),
	)
}

func statisticsView(raw *plan.Table) *plan.Table {
	columns := make([]plan.TableColumn, len(raw.Columns))
	for i, column := range raw.Columns {
		columns[i] = relation.ViewColumn(column.Name, column.Type, column.Doc)
	}
	return relation.View("mz_internal.mz_source_statistics",
		"Whether the schema of each source and subsource is outdated, and what FOLLOW has seen of its stream.",
		`SELECT id, replica_id, messages_received, bytes_received, updates_committed, offset_known, offset_committed,
	schema_outdated, schema_checked_at, schema_fingerprint
FROM mz_internal.mz_raw_source_statistics`, columns...)
}

func (e entity) outdated() types.Value {
	switch {
	case e.table != nil:
		return types.NewBool(len(e.table.Findings) > 0)
	case e.view.Schemas == nil:
		return types.Null
	}
	return types.NewBool(len(e.view.Schemas.Changes) > 0)
}

func (e entity) fingerprint() string {
	switch {
	case e.table != nil:
		return e.table.Fingerprint
	case e.view.Schemas == nil:
		return ""
	}
	return e.view.Schemas.Fingerprint
}

func statusesTable() relation.Table[entity] {
	columns := append([]relation.Column[entity]{
		relation.Text("id", "The id of the source or subsource; see mz_sources.", entity.id),
		relation.Text("name", "Its name.", entity.name),
		relation.Text("type", "postgres, mysql, kafka or subsource.", entity.kind),
		relation.Time("last_status_change_at", "When the status or its error last changed.",
			func(e entity) time.Time { return e.view.Status.Since }),
	}, healthColumns(func(e entity) *ledger.Health { return &e.view.Status.Health })...)
	return entityTable("mz_internal.mz_source_statuses", "Whether each source can be checked. A subsource has its source's status.",
		false, columns...)
}
