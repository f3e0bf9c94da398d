package exec

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// An aggregator reads its input once, and folds it into the groups of every grouping set.
type aggregator struct {
	m         *machine
	key       tuple
	keySlots  []*types.Value
	calls     []*aggregateCall
	sets      []*groupingSet
	groupings []*types.Value
}

// A groupingSet is the groups that some of the keys make.
type groupingSet struct {
	parts     []int         // indexes into the aggregator's keys
	key       []types.Value // the aggregator's own, when this set has all of them
	shared    bool
	groups    *keyTable
	folders   []folder      // by call
	groupings []types.Value // the results of GROUPING()
	current   int           // the group of the row being read
}

func (c *compiler) aggregate(n *plan.Aggregate, next flow) flow {
	a := &aggregator{m: c.machine}
	keys, every := make([]plan.Expr, len(n.Keys)), make([]int, len(n.Keys))
	for i, key := range n.Keys {
		keys[i], every[i] = key.Expr, i
		a.keySlots = append(a.keySlots, c.slot(key.ID))
	}
	a.key = c.tuple(keys)
	for _, grouping := range n.Groupings {
		a.groupings = append(a.groupings, c.slot(grouping.ID))
	}
	for _, call := range n.Calls {
		a.calls = append(a.calls, c.aggregateCall(call))
	}
	sets := n.Sets
	if sets == nil {
		sets = [][]int{every}
	}
	for _, parts := range sets {
		a.sets = append(a.sets, a.newSet(parts, slices.Equal(parts, every), keyTypesOf(keys), n.Groupings))
	}
	consume := a.consume
	if len(a.sets) == 1 && a.sets[0].shared {
		consume = a.consumeForOneSet
	}
	input := c.node(n.Input, consume)
	return releasing(a, func() bool {
		for _, set := range a.sets {
			if len(set.parts) == 0 {
				set.enter() // the group of all rows exists even if there are none
			}
		}
		input()
		return !slices.ContainsFunc(a.sets, func(set *groupingSet) bool { return !a.yield(set, next) })
	})
}

func (a *aggregator) newSet(parts []int, whole bool, keyTypes []keyType, groupings []plan.Grouping) *groupingSet {
	set := &groupingSet{parts: parts, key: a.key.values, shared: whole}
	if !whole {
		set.key = a.m.scratch(len(parts))
	}
	partTypes := make([]keyType, len(parts))
	for i, part := range parts {
		partTypes[i] = keyTypes[part]
	}
	set.groups = a.m.newKeyTable(partTypes)
	for _, call := range a.calls {
		f := call.newFolder(a.m)
		a.m.own(f)
		set.folders = append(set.folders, f)
	}
	for _, grouping := range groupings {
		var absent int64
		for _, key := range grouping.Keys {
			if absent <<= 1; !slices.Contains(parts, key) {
				absent++
			}
		}
		set.groupings = append(set.groupings, types.NewInt(absent))
	}
	return set
}

// enter makes the group of the set's key the current one.
func (s *groupingSet) enter() {
	var added bool
	if s.current, added = s.groups.add(s.key); added {
		for _, f := range s.folders {
			f.addGroup()
		}
	}
}

// consumeForOneSet is consume for a query without grouping sets.
func (a *aggregator) consumeForOneSet() bool {
	set := a.sets[0]
	if len(set.parts) > 0 {
		a.key.load()
		if set.current = set.groups.find(set.key); set.current < 0 {
			set.enter()
		}
	}
	for i, call := range a.calls {
		if call.takesEveryRow || call.accepts() {
			set.folders[i].add(set.current)
		}
	}
	return true
}

func (a *aggregator) consume() bool {
	a.key.load()
	for _, set := range a.sets {
		if !set.shared {
			a.m.step()
			for i, part := range set.parts {
				set.key[i] = a.key.values[part]
			}
		}
		if len(set.parts) > 0 {
			set.enter()
		}
	}
	for i, call := range a.calls {
		if call.accepts() {
			for _, set := range a.sets {
				set.folders[i].add(set.current)
			}
		}
	}
	return true
}

func (a *aggregator) yield(set *groupingSet, next flow) bool {
	for group := range set.groups.len() {
		a.m.step()
		setNull(a.keySlots)
		for i, v := range set.groups.keys.row(group) {
			*a.keySlots[set.parts[i]] = v
		}
		scatter(a.groupings, set.groupings)
		for i, call := range a.calls {
			*call.slot = set.folders[i].result(group)
		}
		if !next() {
			return false
		}
	}
	return true
}

func (a *aggregator) release() {
	for _, set := range a.sets {
		set.groups.release()
		for _, f := range set.folders {
			f.release()
		}
	}
}
