package tables

import (
	"cmp"
	"slices"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/fit"
	"github.com/plumbline-db/plumbline/internal/placement/report"
	"github.com/plumbline-db/plumbline/internal/placement/verdict"
	"github.com/plumbline-db/plumbline/internal/placement/zone"
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/topology/ledger"
)

// BothVariants is the variant of the advice that covers requested and bounded together.
const BothVariants = "both"

var adviceScopes = map[string][]verdict.Variant{
	BothVariants:               {verdict.Requested, verdict.Bounded},
	verdict.Requested.String(): {verdict.Requested},
	verdict.Bounded.String():   {verdict.Bounded},
}

// An adviceRow belongs to one scan, and is put into words only if that reads them.
type adviceRow struct {
	topology, variant string
	outlook           verdict.Outlook
	since             time.Time
	// report and object are nil for a topology that has no report, whose words are then set from the start.
	report *report.Report
	object *report.Object
	words  *report.Advice
}

func (r *adviceRow) name() *conformance.Name {
	if r.object == nil {
		return &conformance.Name{}
	}
	return &r.object.Name
}

func (r *adviceRow) advice() *report.Advice {
	if r.words == nil {
		r.words = new(r.report.Advise(r.object, adviceScopes[r.variant]...))
	}
	return r.words
}

func advice() *plan.Table {
	type r = *adviceRow
	columns := append([]relation.Column[r]{topologyColumn(func(r r) string { return r.topology })}, nameColumns((*adviceRow).name)...)
	return relation.Table[r]{
		Name: "conformance.advice",
		Doc:  "What SHOW CONFORMANCE reads: each offending object in words, and each topology that has no report. Filter it by variant.",
		Columns: append(columns,
			relation.OptionalText("object", "The object's name in one piece.", func(r r) string {
				if r.object == nil {
					return ""
				}
				return zone.Label(r.object.Name)
			}),
			relation.Text("variant", "requested, bounded, or both for the two together.", func(r r) string { return r.variant }),
			relation.Text("outlook", "The worst outlook of the violations.", func(r r) string { return r.outlook.String() }),
			relation.Time("violating_since", "As in conformance.objects.", func(r r) time.Time { return r.since }),
			relation.Bigint("violating_ranges", "How many of the object's ranges offend.", func(r r) int { return r.advice().Ranges }),
			relation.Text("problem", "What is wrong, worst first, with one range as the example of each kind.", func(r r) string { return r.advice().Problem }),
			relation.Text("remedy", "What would fix it.", func(r r) string { return r.advice().Remedy }),
		),
		Rows: relation.From(func(s *catalog.Snapshot) []r {
			return slices.Concat(adviceRows(s, BothVariants), adviceRows(s, verdict.Requested.String()), adviceRows(s, verdict.Bounded.String()))
		}),
		Indexes: []relation.Index[r]{relation.ByText("variant", adviceRows)},
	}.Declare()
}

func adviceRows(s *catalog.Snapshot, variant string) (rows []*adviceRow) {
	scope := adviceScopes[variant]
	if scope == nil {
		return nil
	}
	for _, t := range ledger.Topologies.All(s) {
		e := ledger.Editions.Get(s, t.ID)
		if e == nil {
			rows = append(rows, &adviceRow{topology: t.Name, variant: variant, outlook: verdict.Unknown, words: noReport(s, t.ID)})
			continue
		}
		for i, o := range e.Objects {
			if outlook := max(o.Outlooks[scope[0]], o.Outlooks[scope[len(scope)-1]]); outlook != verdict.OK {
				rows = append(rows, &adviceRow{topology: t.Name, variant: variant, outlook: outlook, since: e.ViolatingSince[i], report: e.Report, object: o})
			}
		}
	}
	return rows
}

func noReport(s *catalog.Snapshot, topologyID string) *report.Advice {
	words := &report.Advice{Problem: "there is no report yet", Remedy: "run REFRESH TOPOLOGY, which returns when there is one"}
	if state := ledger.StateOf(s, topologyID); state.Error != "" {
		words.Problem, words.Remedy = "there is no report: "+state.Error, cmp.Or(state.Hint, "mend that, then run REFRESH TOPOLOGY")
	}
	if offenders := len(ledger.Offenders.Under(s, topologyID)); offenders > 0 {
		words.Problem += "; the last one found " + fit.Count(offenders, "offending object") + ": see conformance.history"
	}
	return words
}
