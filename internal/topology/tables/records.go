package tables

import (
	"fmt"
	"strings"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/verdict"
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/topology/ledger"
)

// A Describer says what depends on a topology's kind.
type Describer struct {
	CreateSQL func(catalog.Reader, *ledger.Topology) string
	Interval  func(*ledger.Topology) time.Duration
}

type topologyRow struct {
	*ledger.Topology
	snapshot *catalog.Snapshot
	state    ledger.State
	// edition is nil while there is no report.
	edition *ledger.Edition
}

func (r *topologyRow) status() string {
	switch {
	case r.state.Error != "":
		return "stalled"
	case r.edition == nil:
		return "starting"
	}
	return "running"
}

var availabilityNames = [...]string{conformance.Majority: "majority", conformance.ElectedLeader: "elected_leader", conformance.FixedLeader: "fixed_leader"}

func topologies(d Describer) *plan.Table {
	type r = *topologyRow
	ofReport := func(name string, t *types.Type, doc string, get func(*ledger.Edition) types.Value) relation.Column[r] {
		return relation.Of(name, t, doc+" NULL while there is no report.", func(r r) types.Value {
			if r.edition == nil {
				return types.Null
			}
			return get(r.edition)
		})
	}
	return relation.Table[r]{
		Name: "conformance.topologies", Doc: "The observed systems, and how observing them goes.",
		Columns: []relation.Column[r]{
			relation.Text("id", "The topology's id.", func(r r) string { return r.ID }),
			relation.Text("name", "Its name.", func(r r) string { return r.Name }),
			relation.Text("type", "Its kind: file, kafka, postgres or cockroachdb.", func(r r) string { return strings.ToLower(r.Kind) }),
			relation.OptionalText("connection_id", "Its connection, as in mz_connections.", func(r r) string { return r.ConnectionID }),
			relation.OptionalText("path", "Its file.", func(r r) string { return r.Path }),
			relation.Text("status", "starting (no report since the server started), running, or stalled (the last attempt failed).", (*topologyRow).status),
			relation.OptionalText("error", "Why the last attempt failed, if it did.", func(r r) string { return r.state.Error }),
			relation.Time("failing_since", "When attempts began to fail, if they do.", func(r r) time.Time { return r.state.FailingSince }),
			ofReport("report_id", types.Int8, "The latest report.", func(e *ledger.Edition) types.Value { return types.NewInt(e.ReportID) }),
			ofReport("observed_at", types.TimestampTZ, "When the facts behind it were true.", func(e *ledger.Edition) types.Value { return types.NewTimestamp(e.System.ObservedAt) }),
			ofReport("self_healing", types.Bool, "Whether the system moves replicas by itself.", func(e *ledger.Edition) types.Value { return types.NewBool(e.System.SelfHealing) }),
			ofReport("availability", types.Text, "What a write needs: majority, elected_leader or fixed_leader.", func(e *ledger.Edition) types.Value {
				return types.NewText(availabilityNames[e.System.Availability])
			}),
			relation.Of("refresh_interval", types.Interval, "How often it is observed.", func(r r) types.Value { return types.NewDuration(d.Interval(r.Topology)) }).Required(),
			relation.Text("create_sql", "The statement that would create it.", func(r r) string { return d.CreateSQL(r.snapshot, r.Topology) }),
		},
		Rows: relation.From(func(s *catalog.Snapshot) (rows []r) {
			for _, t := range ledger.Topologies.All(s) {
				rows = append(rows, &topologyRow{Topology: t, snapshot: s, state: ledger.StateOf(s, t.ID), edition: ledger.Editions.Get(s, t.ID)})
			}
			return rows
		}),
	}.Declare()
}

func reports() *plan.Table {
	type r = named[ledger.Summary]
	columns := []relation.Column[r]{
		topologyColumn(func(r r) string { return r.topology }),
		relation.Bigint("report_id", "The report's number, from 1 in each topology.", func(r r) int64 { return r.record.ReportID }),
		relation.Time("observed_at", "When its facts were true.", func(r r) time.Time { return r.record.ObservedAt }),
		relation.Time("reconciled_at", "Up to when zones had reached the storage layer, if that is known.", func(r r) time.Time { return r.record.ReconciledAt }),
		relation.Time("computed_at", "When it was made.", func(r r) time.Time { return r.record.ComputedAt }).Required(),
		relation.Bigint("stores", "How many stores it saw.", func(r r) int { return r.record.Stores }),
		relation.Bigint("ranges", "How many ranges it judged.", func(r r) int { return r.record.Ranges }),
		relation.Bigint("objects", "How many objects owned keys.", func(r r) int { return r.record.Objects }),
		relation.Bigint("violations", "How many violations it found, in both variants together.", func(r r) int { return r.record.Violations }),
		relation.Bigint("warnings", "How many warnings it had.", func(r r) int { return r.record.Warnings }),
	}
	for v := range verdict.VariantCount {
		name := v.String()
		columns = append(columns,
			relation.Bigint(name+"_violating_ranges", "How many ranges had a violation in the "+name+" variant.", func(r r) int { return r.record.ViolatingRanges[name] }),
			relation.Bigint(name+"_violating_objects", "How many objects were not ok in the "+name+" variant.", func(r r) int { return r.record.ViolatingObjects[name] }))
	}
	for _, kind := range []verdict.Kind{verdict.Unavailable, verdict.UnderReplicated, verdict.OverReplicated} {
		name := kind.String()
		columns = append(columns, relation.Bigint(name+"_ranges", "How many ranges were "+name+" in the bounded variant.", func(r r) int { return r.record.RangesByKind[name] }))
	}
	return relation.Table[r]{
		Name: "conformance.reports", Doc: fmt.Sprintf("The times and counts of each topology's last %d reports.", ledger.KeptReports),
		Columns: columns, Rows: records(ledger.Summaries, func(s *ledger.Summary) string { return s.TopologyID }),
	}.Declare()
}

func history() *plan.Table {
	type r = named[ledger.Entry]
	columns := append([]relation.Column[r]{topologyColumn(func(r r) string { return r.topology })},
		nameColumns(func(r r) *conformance.Name { return (*conformance.Name)(&r.record.Name) })...)
	return relation.Table[r]{
		Name: "conformance.history",
		Doc: fmt.Sprintf("Each object's changes of outlook, and the gaps in which a topology was not observed, oldest first. "+
			"Each topology keeps %d days, and at most %d rows.", ledger.KeptDays, ledger.KeptEntries),
		Columns: append(columns,
			relation.Text("event", "outlook or gap.", func(r r) string { return r.record.Event }),
			relation.Time("occurred_at", "When the change was seen, or the gap began.", func(r r) time.Time { return r.record.At }).Required(),
			relation.Time("ended_at", "When the gap ended, if it has.", func(r r) time.Time { return r.record.EndedAt }),
			relation.OptionalText("previous_requested_outlook", "The requested outlook before; ok for an object that is new.", func(r r) string { return r.record.Before.Requested }),
			relation.OptionalText("previous_bounded_outlook", "The bounded outlook before.", func(r r) string { return r.record.Before.Bounded }),
			relation.OptionalText("requested_outlook", "The requested outlook after; NULL for an object that is gone.", func(r r) string { return r.record.After.Requested }),
			relation.OptionalText("bounded_outlook", "The bounded outlook after.", func(r r) string { return r.record.After.Bounded }),
			relation.OptionalText("detail", "What was wrong with the object, or why the gap began.", func(r r) string { return r.record.Detail }),
			relation.OptionalBigint("report_id", "The report that saw the change.", func(r r) (int64, bool) { return r.record.ReportID, r.record.ReportID != 0 }),
		),
		Rows: records(ledger.History, func(e *ledger.Entry) string { return e.TopologyID }),
	}.Declare()
}
