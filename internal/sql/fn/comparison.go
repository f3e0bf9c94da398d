package fn

import (
	"fmt"

	"github.com/plumbline-db/plumbline/internal/sql/types"
)

var spellings = [...]struct{ symbol, suffix, words string }{
	Equal:          {"=", "eq", "equal"},
	NotEqual:       {"<>", "ne", "not equal"},
	Less:           {"<", "lt", "less than"},
	LessOrEqual:    {"<=", "le", "less than or equal"},
	Greater:        {">", "gt", "greater than"},
	GreaterOrEqual: {">=", "ge", "greater than or equal"},
}

// AllComparisons returns the six comparisons.
func AllComparisons() []Comparison {
	return []Comparison{Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual}
}

// Symbol is the comparison's usual operator.
func (c Comparison) Symbol() string { return spellings[c].symbol }

// Suffix is the two letters that stand for the comparison in a function's name.
func (c Comparison) Suffix() string { return spellings[c].suffix }

// Words describes the comparison.
func (c Comparison) Words() string { return spellings[c].words }

// IsEquality reports whether the comparison needs no ordering.
func (c Comparison) IsEquality() bool { return c == Equal || c == NotEqual }

// Holds reports whether the comparison is true of two values for which Compare returned order.
func (c Comparison) Holds(order int) bool {
	switch c {
	case Equal:
		return order == 0
	case NotEqual:
		return order != 0
	case Less:
		return order < 0
	case LessOrEqual:
		return order <= 0
	case Greater:
		return order > 0
	default:
		return order >= 0
	}
}

// Comparisons declares the six comparison operators between two types that are held alike, so that order fits both.
// Their functions are named prefix+"eq" and so on.
func (r *Registry) Comparisons(prefix string, left, right *types.Type, order types.Order) {
	for _, c := range AllComparisons() {
		r.Comparison(c, c.Symbol(), prefix+c.Suffix(), left, right, order)
	}
}

// Comparison declares one comparison operator, and its function.
func (r *Registry) Comparison(c Comparison, symbol, name string, left, right *types.Type, order types.Order) *Function {
	signature := fmt.Sprintf("%s(%s, %s) bool", name, left.Name, right.Name)
	f := r.Scalar(signature, c.Words(), func(_ *Call, args []types.Value) (types.Value, error) {
		return types.NewBool(c.Holds(order.Compare(args[0], args[1]))), nil
	})
	f.Compares, f.Order = c, order
	return r.Operator(symbol, f)
}
