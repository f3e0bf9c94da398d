package tables

import (
	"math"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/topology/ledger"
)

const (
	startDoc = `The first key: as it is if it is printable, otherwise \x and hex.`
	endDoc   = "The first key after the last; empty for the end of the keyspace."
)

func ranges() *plan.Table {
	byID := relation.Index[row]{Columns: []string{"topology", "range_id"}, Unique: true, Ordered: true, Find: findRanges}
	return listed("conformance.ranges", "The ranges of each topology's latest report, in key order.",
		func(e *ledger.Edition) int { return e.System.Ranges.Len() },
		[]relation.Column[row]{
			relation.Bigint("range_id", "The range's id. A Kafka partition's ends in six digits of its number.", func(r row) int64 { return r.System.Ranges.ID(r.i) }),
			relation.Text("start_key", startDoc, func(r row) string { return r.System.Ranges.StartText(r.i) }),
			relation.Text("end_key", endDoc, func(r row) string { return r.System.Ranges.EndText(r.i) }),
			storesWith("voters", "The stores of the voters, apart from incoming and outgoing ones.", conformance.Voter),
			storesWith("non_voters", "The stores of the lasting copies that do not vote.", conformance.NonVoter),
			relation.OptionalBigint("leaseholder", "The store that holds the lease or leads, if that is known.", func(r row) (int64, bool) {
				if replica, known := r.System.Ranges.Leaseholder(r.i); known {
					return r.System.Stores[replica.Store].ID, true
				}
				return 0, false
			}),
			storesWith("learners", "The stores of the copies that are still being made.", conformance.Learner),
			storesWith("incoming", "The stores of the voters that a change of members is adding.", conformance.Incoming),
			storesWith("outgoing", "The stores of the voters that a change of members is removing.", conformance.Outgoing),
		}, byID)
}

func findRanges(env *fn.Env, l *plan.Lookup, yield func([]row) error) error {
	for _, e := range ledger.Editions.All(relation.Snapshot(env)) {
		if len(l.Equal) > 0 && e.Topology != l.Equal[0].Text() {
			continue
		}
		if err := findRangesOf(e, l, yield); err != nil {
			return err
		}
	}
	return nil
}

func findRangesOf(e *ledger.Edition, l *plan.Lookup, yield func([]row) error) error {
	switch ranges := e.System.Ranges; {
	case len(l.Equal) == 2:
		if i, found := ranges.Find(l.Equal[1].Int()); found {
			return yield([]row{{Edition: e, i: i}})
		}
		return nil
	case len(l.Equal) == 0, l.Lower.IsNull() && l.Upper.IsNull():
		return yieldRows(e, ranges.Len(), yield)
	default:
		positions := ranges.Between(boundOr(l.Lower, math.MinInt64), boundOr(l.Upper, math.MaxInt64))
		return yieldRows(e, len(positions), func(block []row) error {
			for i := range block {
				block[i].i = int(positions[block[i].i])
			}
			return yield(block)
		})
	}
}

func boundOr(bound types.Value, open int64) int64 {
	if bound.IsNull() {
		return open
	}
	return bound.Int()
}

func stores() *plan.Table {
	store := func(r row) *observed.Store { return &r.System.Stores[r.i] }
	flag := func(name, doc string, get func(*observed.Store) bool) relation.Column[row] {
		return relation.Of(name, types.Bool, doc, func(r row) types.Value {
			if !store(r).Described {
				return types.Null
			}
			return types.NewBool(get(store(r)))
		})
	}
	return listed("conformance.stores", "The stores of each topology's latest report, including those that only its ranges mention.",
		func(e *ledger.Edition) int { return len(e.System.Stores) },
		[]relation.Column[row]{
			relation.Bigint("store_id", "The store's id, as ranges give it.", func(r row) int64 { return store(r).ID }),
			relation.OptionalBigint("node_id", "Its machine; NULL if the store is not described.", func(r row) (int64, bool) { return store(r).Node, store(r).Described }),
			relation.Text("name", "What messages call it.", func(r row) string { return store(r).Label() }),
			relation.OptionalText("locality", "Where it is, widest tier first; NULL if that is not known.", func(r row) string { return store(r).Locality.String() }),
			relation.TextArray("attrs", "Its attributes and its node's.", func(r row) []string { return store(r).Attributes }),
			flag("live", "Whether it is up; NULL if the store is not described.", func(s *observed.Store) bool { return s.Live }),
			flag("leaving", "Whether it is being taken out of service.", func(s *observed.Store) bool { return s.Leaving }),
			relation.Bigint("replicas", "How many replicas it holds.", func(r row) int { return store(r).Replicas }),
		})
}
