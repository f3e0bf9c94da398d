// Package mathfn declares the mathematical functions and operators.
package mathfn

import (
	"fmt"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// Register declares the chapter.
func Register(r *fn.Registry) {
	registerIntegers(r)
	registerFloatOperators(r)
	registerFloatFunctions(r)
	registerTrigonometry(r)
	registerNumerics(r)
	registerBuckets(r)
	registerRandom(r)
}

// unary and binary write signatures whose result has the type of the arguments.
func unary(name string, t *types.Type) string { return fmt.Sprintf("%s(%s) %[2]s", name, t.Name) }

func binary(name string, t *types.Type) string {
	return fmt.Sprintf("%s(%s, %[2]s) %[2]s", name, t.Name)
}

// An operation makes one of the four arithmetic operations for a result type.
type operation func(result *types.Type) fn.Scalar

// declareArithmetic declares the four operations between every two types of a family, which goes from narrow to wide.
func declareArithmetic(r *fn.Registry, family []*types.Type, add, subtract, multiply, divide operation) {
	for i, left := range family {
		for j, right := range family {
			result := family[max(i, j)]
			declare := func(symbol, suffix, doc string, op operation) {
				signature := fmt.Sprintf("%s%s(%s, %s) %s", types.PairName(left, right), suffix, left.Name, right.Name, result.Name)
				r.Operator(symbol, r.Scalar(signature, doc, op(result)))
			}
			declare("+", "pl", "add", add)
			declare("-", "mi", "subtract", subtract)
			declare("*", "mul", "multiply", multiply)
			declare("/", "div", "divide", divide)
		}
	}
}

// declareSigns declares the prefix operators, whose functions have the three names, and abs.
func declareSigns(r *fn.Registry, t *types.Type, names [3]string, negate, abs fn.Scalar) {
	r.Operator("+", r.Scalar(unary(t.Name+names[0], t), "unary plus", lift.Identity))
	r.Operator("-", r.Scalar(unary(t.Name+names[1], t), "negate", negate))
	r.Operator("@", r.Scalar(unary(t.Name+names[2], t), "absolute value", abs))
	r.Scalar(unary("abs", t), "absolute value", abs)
}

var shortSignNames = [3]string{"up", "um", "abs"}
