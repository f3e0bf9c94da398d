package fn

import (
	"fmt"
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// A Registry is filled at start-up and only read afterwards. Its declaring methods panic on a malformed declaration.
// Signatures are described at parseSignature.
type Registry struct {
	functions   []*Function
	operators   []*Operator
	casts       []*Cast
	byName      map[string][]*Function
	bySymbol    map[string][]*Operator
	castByTypes map[[2]types.OID]*Cast
}

// NewRegistry returns an empty Registry.
func NewRegistry() *Registry {
	return &Registry{
		byName:      map[string][]*Function{},
		bySymbol:    map[string][]*Operator{},
		castByTypes: map[[2]types.OID]*Cast{},
	}
}

// Declare adds an immutable, strict function. The caller gives it its implementation.
func (r *Registry) Declare(signature, doc string) *Function {
	f, err := parseSignature(signature)
	if err != nil {
		panic(fmt.Sprintf("function %s: %v", signature, err))
	}
	for _, other := range r.byName[f.Name] {
		if slices.EqualFunc(f.Args, other.Args, func(a, b Arg) bool { return a.Type == b.Type }) {
			panic("function declared twice: " + signature)
		}
	}
	f.Doc = doc
	r.functions = append(r.functions, f)
	r.byName[f.Name] = append(r.byName[f.Name], f)
	return f
}

// Scalar declares a function of one row.
func (r *Registry) Scalar(signature, doc string, impl Scalar) *Function {
	f := r.Declare(signature, doc)
	f.Scalar = impl
	return f
}

// Set declares a set-returning function. The signature gives the type of one row.
func (r *Registry) Set(signature, doc string, impl Set) *Function {
	f := r.Declare(signature, doc)
	f.Set = impl
	return f
}

// Aggregate declares an aggregate.
func (r *Registry) Aggregate(signature, doc string, start func() Accumulator) *Function {
	f := r.Declare(signature, doc)
	f.Aggregate = start
	return f
}

// Operator makes a function of one or two arguments an operator too.
func (r *Registry) Operator(symbol string, f *Function) *Function {
	op := &Operator{Name: symbol, Right: f.Args[len(f.Args)-1].Type, Function: f}
	if len(f.Args) == 2 {
		op.Left = f.Args[0].Type
	}
	r.operators = append(r.operators, op)
	r.bySymbol[symbol] = append(r.bySymbol[symbol], op)
	return f
}

// Cast makes a function the cast from its first argument's type to its result's.
func (r *Registry) Cast(context CastContext, f *Function) *Function {
	r.addCast(&Cast{From: f.Args[0].Type, To: f.Result, Context: context, Function: f})
	return f
}

// CastWith declares a cast whose function has other types than the cast, or that needs none (f is nil).
func (r *Registry) CastWith(context CastContext, from, to *types.Type, f *Function) {
	r.addCast(&Cast{From: from, To: to, Context: context, Function: f})
}

func (r *Registry) addCast(c *Cast) {
	r.casts = append(r.casts, c)
	r.castByTypes[[2]types.OID{c.From.OID, c.To.OID}] = c
}

// Stable marks f as depending on the session or the snapshot.
func (f *Function) Stable() *Function {
	f.Volatility = Stable
	return f
}

// Volatile marks f as giving a new result, or having an effect, at each call.
func (f *Function) Volatile() *Function {
	f.Volatility = Volatile
	return f
}

// WithNulls marks f as being called on NULL arguments too.
func (f *Function) WithNulls() *Function {
	f.SeesNulls = true
	return f
}

// FunctionsNamed returns a name's overloads, in all schemas.
func (r *Registry) FunctionsNamed(name string) []*Function { return r.byName[name] }

// OperatorsNamed returns a symbol's overloads.
func (r *Registry) OperatorsNamed(symbol string) []*Operator { return r.bySymbol[symbol] }

// CastBetween returns the listed cast, or nil.
func (r *Registry) CastBetween(from, to *types.Type) *Cast {
	return r.castByTypes[[2]types.OID{from.OID, to.OID}]
}

// Functions returns every function, in the order declared.
func (r *Registry) Functions() []*Function { return r.functions }

// Operators returns every operator, in the order declared.
func (r *Registry) Operators() []*Operator { return r.operators }

// Casts returns every cast, in the order declared.
func (r *Registry) Casts() []*Cast { return r.casts }
