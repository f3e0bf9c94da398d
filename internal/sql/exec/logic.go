package exec

import (
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// test compiles a condition. It gives nil for nil.
func (c *compiler) test(e plan.Expr) test {
	switch e := e.(type) {
	case nil:
		return nil
	case *plan.And:
		return c.untilOneIs(false, e.Args)
	case *plan.Or:
		return c.untilOneIs(true, e.Args)
	case *plan.Is:
		return c.is(e)
	case *plan.Distinct:
		return c.distinct(e)
	case *plan.Call:
		if e.Function.Compares != 0 {
			return c.comparison(e)
		}
	}
	value := c.operand(e)
	return func() bool { return value.get().Bool() }
}

func (c *compiler) untilOneIs(decisive bool, args []plan.Expr) test {
	tests := make([]test, len(args))
	for i, arg := range args {
		tests[i] = c.test(arg)
	}
	return func() bool {
		for _, t := range tests {
			if t() == decisive {
				return decisive
			}
		}
		return !decisive
	}
}

// comparison inlines the comparison of integers and of text.
func (c *compiler) comparison(e *plan.Call) test {
	left, right := c.operand(e.Args[0]), c.operand(e.Args[1])
	compares, order := e.Function.Compares, e.Function.Order
	ifLess, ifEqual, ifGreater := compares.Holds(-1), compares.Holds(0), compares.Holds(1)
	switch kind := keyTypeOf(order).kind; {
	case kind == byInteger:
		return func() bool {
			switch a, b := left.get(), right.get(); {
			case a.IsNull() || b.IsNull():
				return false
			case a.Int() == b.Int():
				return ifEqual
			case a.Int() < b.Int():
				return ifLess
			}
			return ifGreater
		}
	case kind == byText && ifLess == ifGreater:
		return func() bool {
			a, b := left.get(), right.get()
			return !a.IsNull() && !b.IsNull() && (a.Text() == b.Text()) == ifEqual
		}
	case kind == byText:
		return func() bool {
			a, b := left.get(), right.get()
			return !a.IsNull() && !b.IsNull() && compares.Holds(strings.Compare(a.Text(), b.Text()))
		}
	}
	return func() bool {
		a, b := left.get(), right.get()
		return !a.IsNull() && !b.IsNull() && compares.Holds(order.Compare(a, b))
	}
}

func truthOf(t test) expr { return func() types.Value { return types.NewBool(t()) } }

func negation(arg expr) expr {
	return func() types.Value {
		v := arg()
		if v.IsNull() {
			return v
		}
		return types.NewBool(!v.Bool())
	}
}

// A verdict folds truth values as OR does, or as AND does when decisive is false.
type verdict struct{ decisive, decided, unknown bool }

// add reports whether further values can no longer change the result.
func (v *verdict) add(truth types.Value) bool {
	if truth.IsNull() {
		v.unknown = true
	} else if truth.Bool() == v.decisive {
		v.decided = true
	}
	return v.decided
}

func (v *verdict) result() types.Value {
	if v.unknown && !v.decided {
		return types.Null
	}
	return types.NewBool(v.decided == v.decisive)
}

func (c *compiler) connective(list []plan.Expr, decisive bool) expr {
	args := c.exprs(list)
	return func() types.Value {
		v := verdict{decisive: decisive}
		for _, arg := range args {
			if v.add(arg()) {
				break
			}
		}
		return v.result()
	}
}

func (c *compiler) is(e *plan.Is) test {
	arg := c.operand(e.Arg)
	switch e.Test {
	case plan.IsTrue, plan.IsNotTrue:
		want := e.Test == plan.IsTrue
		return func() bool { return arg.get().Bool() == want }
	case plan.IsFalse, plan.IsNotFalse:
		want := e.Test == plan.IsFalse
		return func() bool {
			v := arg.get()
			return (!v.IsNull() && !v.Bool()) == want
		}
	}
	wantNull := e.Test == plan.IsNull
	if e.Arg.Type().OID != types.Record.OID {
		return func() bool { return arg.get().IsNull() == wantNull }
	}
	return func() bool {
		v := arg.get()
		if v.IsNull() {
			return wantNull
		}
		return !slices.ContainsFunc(v.Row().Values, func(field types.Value) bool { return field.IsNull() != wantNull })
	}
}

func (c *compiler) distinct(e *plan.Distinct) test {
	args, site, equal := c.tuple(e.Equal.Args), c.callSite(types.Bool, e.Equal.Args), e.Equal.Function.Scalar
	return func() bool {
		if !args.load() {
			return args.values[0].IsNull() != args.values[1].IsNull()
		}
		return !must(equal(site, args.values)).Bool()
	}
}

func (c *compiler) quantified(e *plan.Quantified) expr {
	m, f := c.machine, e.Compare.Function
	left, right := c.operand(e.Compare.Args[0]), c.operand(e.Compare.Args[1])
	args, site := c.scratch(2), c.callSite(types.Bool, e.Compare.Args)
	site.ArgTypes[1] = site.ArgTypes[1].Elem
	var members *memberSet
	if f.Compares == fn.Equal && !e.All || f.Compares == fn.NotEqual && e.All {
		members = &memberSet{m: m, order: f.Order}
		c.own(members)
	}
	return func() types.Value {
		value, array := left.get(), right.get()
		if array.IsNull() {
			return array
		}
		elements := array.Array()
		if members != nil {
			v := members.search(value, elements)
			v.decisive = !e.All
			return v.result()
		}
		v := verdict{decisive: !e.All}
		for _, element := range elements.Values {
			m.step()
			truth := types.Null
			if args[0], args[1] = value, element; f.SeesNulls || !value.IsNull() && !element.IsNull() {
				truth = must(f.Scalar(site, args))
			}
			if v.add(truth) {
				break
			}
		}
		return v.result()
	}
}

// A memberSet looks for values in arrays. It hashes a long array that it meets again and again, such as an IN list.
type memberSet struct {
	m       *machine
	order   types.Order
	array   *types.Array
	repeats int
	table   *keyTable
	hasNull bool
}

const (
	longArray     = 9
	repeatsToHash = 3
)

// search decides when it finds the value.
func (s *memberSet) search(value types.Value, array *types.Array) (v verdict) {
	if value.IsNull() {
		return verdict{unknown: len(array.Values) > 0}
	}
	if len(array.Values) >= longArray && s.hashed(array) {
		return verdict{decided: s.table.find([]types.Value{value}) >= 0, unknown: s.hasNull}
	}
	for _, element := range array.Values {
		s.m.step()
		if element.IsNull() {
			v.unknown = true
		} else if s.order.Compare(value, element) == 0 {
			return verdict{decided: true}
		}
	}
	return v
}

func (s *memberSet) hashed(array *types.Array) bool {
	if array != s.array {
		s.release()
		s.array = array
	}
	if s.repeats++; s.repeats != repeatsToHash {
		return s.repeats > repeatsToHash
	}
	if s.table == nil {
		s.table = s.m.newKeyTable([]keyType{keyTypeOf(s.order)})
	}
	for i, element := range array.Values {
		s.m.step()
		s.hasNull = s.hasNull || element.IsNull()
		s.table.add(array.Values[i : i+1])
	}
	return true
}

func (s *memberSet) release() {
	s.array, s.repeats, s.hasNull = nil, 0, false
	if s.table != nil {
		s.table.release()
	}
}
