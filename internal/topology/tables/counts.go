package tables

import (
	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/report"
	"github.com/plumbline-db/plumbline/internal/placement/verdict"
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/topology/ledger"
)

type tallyRow struct {
	topology string
	object   *report.Object
	variant  verdict.Variant
	*report.Tally
}

// typicalTallies is the planner's guess at an object's rows, in both variants together.
const typicalTallies = 8

func replicaCounts() *plan.Table {
	type r = tallyRow
	columns := append([]relation.Column[r]{topologyColumn(func(r r) string { return r.topology })},
		nameColumns(func(r r) *conformance.Name { return &r.object.Name })...)
	return relation.Table[r]{
		Name: "conformance.replica_counts",
		Doc: "The replicas that an object's ranges should have and do have, learners apart: in each place that its config names, " +
			"and in each other region that holds one. A replica counts in every place that it is in; the verdicts are in conformance.violations.",
		Columns: append(columns,
			relation.Text("variant", "requested (bounds ignored) or bounded (the clamped config).", func(r r) string { return r.variant.String() }),
			relation.OptionalText("field", "The field that asks for replicas there; NULL if none does. Only voters count for num_voters and voter_constraints.",
				func(r r) string { return r.Field }),
			relation.OptionalText("place", "The constraints, or the widest tier of a locality; NULL for anywhere.", func(r r) string { return r.Place }),
			relation.OptionalBigint("wanted", "How many each range should have there; NULL if no field asks.",
				func(r r) (int64, bool) { return int64(r.Wanted), r.Field != "" }),
			relation.Bigint("fewest", "The fewest that any of its ranges has there.", func(r r) int { return r.Fewest }),
			relation.Bigint("most", "The most that any of them has there.", func(r r) int { return r.Most }),
			relation.Bigint("fewest_healthy", "The fewest that are on live stores and not behind.", func(r r) int { return r.FewestHealthy }),
		),
		Rows: func(env *fn.Env, yield func([]r) error) error {
			return yieldTallies(env, func(*report.Object) bool { return true }, yield)
		},
		Count: func(env *fn.Env) (count int) {
			for _, e := range ledger.Editions.All(relation.Snapshot(env)) {
				count += typicalTallies * len(e.Objects)
			}
			return count
		},
		Indexes: []relation.Index[r]{{Columns: []string{"table_name"}, Find: func(env *fn.Env, l *plan.Lookup, yield func([]r) error) error {
			table := l.Equal[0].Text()
			return yieldTallies(env, func(o *report.Object) bool { return o.Name.Table == table }, yield)
		}}},
	}.Declare()
}

// yieldTallies counts as the scan goes, so that a report pays nothing for the relation.
func yieldTallies(env *fn.Env, wanted func(*report.Object) bool, yield func([]tallyRow) error) error {
	var block []tallyRow
	for _, e := range ledger.Editions.All(relation.Snapshot(env)) {
		teller := e.NewTeller()
		for _, o := range e.Objects {
			if !wanted(o) {
				continue
			}
			block = block[:0]
			for variant := range verdict.VariantCount {
				tallies := teller.Tallies(o, variant)
				for i := range tallies {
					block = append(block, tallyRow{e.Topology, o, variant, &tallies[i]})
				}
			}
			if err := yield(block); err != nil {
				return err
			}
		}
	}
	return nil
}
