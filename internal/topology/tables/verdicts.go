package tables

import (
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/report"
	"github.com/plumbline-db/plumbline/internal/placement/verdict"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/topology/ledger"
)

const (
	requestedDoc = "With bounds ignored: ok, or the worst outlook of its violations. From worst to best: never, blocked, unknown, manual, wait."
	boundedDoc   = "The same against the clamped config, which is what the system works toward."
)

func objects() *plan.Table {
	object := func(r row) *report.Object { return r.Objects[r.i] }
	return listed("conformance.objects", "Each table, index and partition that owns keys, and whether it is placed as its zones ask.",
		func(e *ledger.Edition) int { return len(e.Objects) },
		append(nameColumns(func(r row) *conformance.Name { return &object(r).Name }),
			relation.Bigint("ranges", "How many ranges hold its keys. With none, its outlooks are unknown.", func(r row) int { return object(r).Ranges }),
			relation.Text("requested_outlook", requestedDoc, func(r row) string { return object(r).Outlooks[verdict.Requested].String() }),
			relation.Text("bounded_outlook", boundedDoc, func(r row) string { return object(r).Outlooks[verdict.Bounded].String() }),
			relation.Bool("clamped", "Whether any of its fields is out of the tenant's bounds.", func(r row) bool { return len(object(r).Policy.Excesses) > 0 }),
			relation.Time("violating_since", "Since when it has not been ok in one variant or the other; NULL while it is ok in both.", func(r row) time.Time { return r.ViolatingSince[r.i] }),
			relation.Time("observed_at", "When the facts behind the report were true.", func(r row) time.Time { return r.System.ObservedAt }),
		))
}

func violations() *plan.Table {
	return listed("conformance.violations", "Each way in which a range fails an object's config, in each variant.",
		func(e *ledger.Edition) int { return len(e.Verdicts) },
		append(nameColumns(func(r row) *conformance.Name { return &r.Owner(r.Verdicts[r.i].Span).Name }),
			relation.Bigint("range_id", "The range, as in conformance.ranges.", func(r row) int64 { return r.System.Ranges.ID(int(r.Verdicts[r.i].Range)) }),
			relation.Text("variant", "requested (bounds ignored) or bounded (the clamped config).", func(r row) string { return r.Verdicts[r.i].Variant.String() }),
			relation.Text("kind", "unavailable, under_replicated, over_replicated, constraints, voter_constraints, lease_preferences, residency, "+
				"needs_split, not_reconciled or unknown_store.", func(r row) string { return r.Verdicts[r.i].Kind.String() }),
			relation.Text("outlook", "Whether waiting will fix it: unknown, never, blocked, manual or wait.", func(r row) string { return r.Verdicts[r.i].Reason.Outlook().String() }),
			relation.OptionalText("cause", "For never, what stands in the way: config, fleet or bounds.", func(r row) string { return r.Verdicts[r.i].Reason.Cause() }),
			relation.Text("detail", "What was wanted and what was found.", func(r row) string { return r.Detail(r.Verdicts[r.i]) }),
			relation.Time("first_seen_at", "When the first of the unbroken run of reports with this violation was made.",
				func(r row) time.Time { return time.UnixMicro(r.FirstSeen[r.i]) }).Required(),
			relation.Text("remedy", "What would fix it, and why.", func(r row) string { return r.Remedy(r.Verdicts[r.i]).String() }),
		))
}

type excessRow struct {
	topology string
	object   *report.Object
	*zone.Excess
}

func boundsViolations() *plan.Table {
	type r = excessRow
	columns := append([]relation.Column[r]{topologyColumn(func(r r) string { return r.topology })},
		nameColumns(func(r r) *conformance.Name { return &r.object.Name })...)
	return relation.Table[r]{
		Name: "conformance.bounds_violations", Doc: "Each field of an object's config that is out of its tenant's bounds.",
		Columns: append(columns,
			relation.Text("field", "The field.", func(r r) string { return r.Field.String() }),
			relation.Text("requested", "What the zones ask for. An unset num_voters is 0.", func(r r) string { return r.Requested }),
			relation.Text("bound", "What the bounds allow.", func(r r) string { return r.Bound }),
			relation.Text("clamped", "What the bounds make of it.", func(r r) string { return r.Clamped }),
		),
		Rows: relation.From(func(s *catalog.Snapshot) (rows []r) {
			for _, e := range ledger.Editions.All(s) {
				for _, o := range e.Objects {
					for i := range o.Policy.Excesses {
						rows = append(rows, r{topology: e.Topology, object: o, Excess: &o.Policy.Excesses[i]})
					}
				}
			}
			return rows
		}),
	}.Declare()
}

func criticalLocalities() *plan.Table {
	return listed("conformance.critical_localities", "Each locality whose loss would stop ranges of an object that take writes now.",
		func(e *ledger.Edition) int { return len(e.Critical) },
		append(nameColumns(func(r row) *conformance.Name { return &r.Critical[r.i].Object.Name }),
			relation.Text("locality", "A store's locality, or its leading tiers.", func(r row) string { return r.Critical[r.i].Locality }),
			relation.Bigint("at_risk_ranges", "How many of the object's ranges it would stop.", func(r row) int { return r.Critical[r.i].Ranges }),
		))
}

func warnings() *plan.Table {
	return listed("conformance.warnings", "What is probably not meant, and no verdict shows. The names are those of the zone or the object concerned.",
		func(e *ledger.Edition) int { return len(e.Warnings) },
		append(nameColumns(func(r row) *conformance.Name { return &r.Warnings[r.i].Name }),
			relation.Text("kind", "invalid_zone, unmatched_constraint, unused_zone, odd_bounds, no_ranges or observation.",
				func(r row) report.WarningKind { return r.Warnings[r.i].Kind }),
			relation.Text("message", "What is wrong.", func(r row) string { return r.Warnings[r.i].Message }),
		))
}
