package exec

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// An aggregateCall is what the grouping sets share of a plan.AggregateCall: its arguments are computed once per row.
type aggregateCall struct {
	function     *fn.Function
	site         *fn.Call
	slot         *types.Value
	filter       test
	direct, args tuple
	distinct     bool
	argTypes     []keyType
	// takesEveryRow is true of count(*), which has nothing to compute.
	takesEveryRow bool
	// order is set if a group's rows must be sorted. Its first key is the group's number.
	order *ordering
}

func (c *compiler) aggregateCall(call plan.AggregateCall) *aggregateCall {
	a := &aggregateCall{
		function: call.Function, slot: c.slot(call.ID), filter: c.test(call.Filter), distinct: call.Distinct,
		site:   c.callSite(c.columns[call.ID].Type, slices.Concat(call.Direct, call.Args)),
		direct: c.tuple(call.Direct), args: c.tuple(call.Args), argTypes: keyTypesOf(call.Args),
		takesEveryRow: call.Filter == nil && len(call.Args)+len(call.Order) == 0,
	}
	for _, key := range call.Order {
		a.site.Sort = append(a.site.Sort, fn.Direction{Descending: key.Descending, NullsFirst: key.NullsFirst})
	}
	if isCount(call.Function) || !call.Distinct && len(call.Order) == 0 {
		return a
	}
	keys := append([]plan.SortKey{{Expr: &plan.Const{Typed: plan.Typed{T: types.Int8}}}}, call.Order...)
	if call.Distinct { // PostgreSQL sorts to find duplicates, and that shows in array_agg and its like
		keys = append(keys, ascending(call.Args)...)
	}
	a.order = c.ordering(keys)
	return a
}

func isCount(f *fn.Function) bool { return f.Name == "count" }

// accepts computes the arguments, and reports whether the row counts.
func (a *aggregateCall) accepts() bool {
	if a.filter != nil && !a.filter() || !a.args.load() && !a.function.SeesNulls {
		return false
	}
	if a.order != nil {
		a.order.load()
	}
	return true
}

// finish returns an accumulator's result.
func (a *aggregateCall) finish(state fn.Accumulator) types.Value {
	if !a.direct.load() && !a.function.SeesNulls {
		return types.Null
	}
	return must(state.Result(a.site, a.direct.values))
}

// A folder computes one aggregate for each group of one grouping set.
type folder interface {
	holder
	addGroup()
	// add takes the row that the call has accepted.
	add(group int)
	// result is called once for each group, in order, after the last add.
	result(group int) types.Value
}

func (a *aggregateCall) newFolder(m *machine) folder {
	switch {
	case isCount(a.function) && a.distinct:
		keyTypes := append([]keyType{{kind: byInteger}}, a.argTypes...)
		return &distinctCounter{call: a, key: m.scratch(len(keyTypes)), seen: m.newKeyTable(keyTypes)}
	case isCount(a.function):
		return &counter{}
	case extremes[a.function.Name] != 0 && a.argTypes[0].kind == byInteger:
		return &integerExtreme{arg: &a.args.values[0], greatest: extremes[a.function.Name] == fn.GreaterOrEqual, kept: account{m: m}}
	case a.order != nil:
		return &sortingFolder{call: a, rows: m.newRowStore(len(a.order.keys) + len(a.args.values)), kept: account{m: m}}
	}
	return &plainFolder{call: a, kept: account{m: m}}
}

type counter struct{ counts []int64 }

func (f *counter) addGroup()                    { f.counts = push(f.counts, 0) }
func (f *counter) add(group int)                { f.counts[group]++ }
func (f *counter) result(group int) types.Value { return types.NewInt(f.counts[group]) }
func (f *counter) release()                     { f.counts = nil }

type distinctCounter struct {
	counter
	call *aggregateCall
	key  []types.Value // the group's number, and the arguments
	seen *keyTable
}

func (f *distinctCounter) add(group int) {
	f.key[0] = types.NewInt(int64(group))
	copy(f.key[1:], f.call.args.values)
	if _, added := f.seen.add(f.key); added {
		f.counts[group]++
	}
}

func (f *distinctCounter) release() {
	f.counter.release()
	f.seen.release()
}

// An integerExtreme is min or max of a type that is held as an integer.
type integerExtreme struct {
	arg      *types.Value
	greatest bool
	best     []types.Value
	kept     account
}

func (f *integerExtreme) addGroup() {
	f.kept.charge(types.Null.Size())
	f.best = push(f.best, types.Null)
}

func (f *integerExtreme) add(group int) {
	if best := &f.best[group]; best.IsNull() || (f.arg.Int() > best.Int()) == f.greatest {
		*best = *f.arg
	}
}

func (f *integerExtreme) result(group int) types.Value { return f.best[group] }

func (f *integerExtreme) release() {
	f.best = nil
	f.kept.release()
}

// accumulatorSize is charged for each group's accumulator, besides what that reserves itself.
const accumulatorSize = 80

// feed adds a row to an accumulator, and takes over the memory that it reserves, which it would never give back.
func (a *account) feed(state fn.Accumulator, site *fn.Call, args []types.Value) {
	before := a.m.env.Memory.Used()
	err := state.Add(site, args)
	a.adopt(before)
	check(err)
}

// A plainFolder has an accumulator for each group.
type plainFolder struct {
	call   *aggregateCall
	states []fn.Accumulator
	kept   account
}

func (f *plainFolder) addGroup() {
	f.kept.charge(accumulatorSize)
	f.states = push(f.states, f.call.function.Aggregate())
}

func (f *plainFolder) add(group int) { f.kept.feed(f.states[group], f.call.site, f.call.args.values) }

func (f *plainFolder) result(group int) types.Value { return f.call.finish(f.states[group]) }

func (f *plainFolder) release() {
	f.states = nil
	f.kept.release()
}

// A sortingFolder keeps the rows of all groups, sorts them once, and then folds one group after another.
type sortingFolder struct {
	call    *aggregateCall
	rows    *rowStore // the sort keys, and then the arguments
	buffer  []types.Value
	pending []ranked
	kept    account
}

func (f *sortingFolder) addGroup() {}

func (f *sortingFolder) add(group int) {
	f.buffer = append(append(f.buffer[:0], f.call.order.values...), f.call.args.values...)
	f.buffer[0] = types.NewInt(int64(group))
	f.rows.add(f.buffer, nil)
}

func (f *sortingFolder) result(group int) types.Value {
	order := f.call.order
	if group == 0 {
		f.pending = order.sorted(f.rows)
	}
	state := f.call.function.Aggregate()
	var previous []types.Value
	for ; len(f.pending) > 0; f.pending = f.pending[1:] {
		order.m.step()
		row := f.rows.row(f.pending[0].row)
		if row[0].Int() != int64(group) {
			break
		}
		if !f.call.distinct || previous == nil || order.compare(row, previous) != 0 {
			f.kept.feed(state, f.call.site, row[len(order.keys):])
		}
		previous = row
	}
	result := f.call.finish(state)
	f.kept.release()
	return result
}

func (f *sortingFolder) release() {
	f.buffer, f.pending = nil, nil
	f.rows.release()
	f.kept.release()
}
