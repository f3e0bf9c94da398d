package bind

import (
	"math"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// maxParams is as many as a Bind message can carry.
const maxParams = math.MaxUint16

func (b *binder) param(n *pg.ParamRef) operand {
	number := int(n.Number)
	if number < 1 || number > maxParams || len(b.views) > 0 || (number > len(b.params) && !b.MoreParams) {
		failf(n.Location, sqlerr.UndefinedParameter, "there is no parameter $%d", number)
	}
	for len(b.params) < number {
		b.params = append(b.params, nil)
	}
	p := &plan.Param{Typed: plan.Typed{T: b.params[number-1]}, Index: number - 1}
	if p.T == nil {
		p.T = types.Unknown
		if b.untyped == nil {
			b.untyped = map[*plan.Param]location{}
		}
		b.untyped[p] = n.Location
	}
	return computed(p, n.Location)
}

// inferParam gives a parameter the type that its place asks for.
func (b *binder) inferParam(p *plan.Param, t *types.Type, at location) *plan.Param {
	if earlier := b.params[p.Index]; earlier != nil && earlier.OID != t.OID {
		failAt(at, sqlerr.New(sqlerr.AmbiguousParameter, "inconsistent types deduced for parameter $%d", p.Index+1).
			WithDetail("%s versus %s", earlier.SQLName, t.SQLName))
	}
	delete(b.untyped, p)
	b.params[p.Index] = types.ByOID(t.OID)
	return &plan.Param{Typed: plan.Typed{T: b.params[p.Index]}, Index: p.Index}
}

// refreshed returns o as it would be bound now: a parameter may have got its type since.
func (b *binder) refreshed(o operand) operand {
	if p, isParam := o.Expr.(*plan.Param); isParam && o.isUnknown() && b.params[p.Index] != nil {
		o.Expr = b.inferParam(p, b.params[p.Index], o.at)
	}
	return o
}

// checkParams refuses a parameter that has no type, or had none yet at one of its places.
func (b *binder) checkParams() {
	const message = "could not determine data type of parameter $%d"
	var first *plan.Param
	for p, at := range b.untyped {
		if b.params[p.Index] != nil && (first == nil || at < b.untyped[first]) {
			first = p
		}
	}
	if first != nil {
		failf(b.untyped[first], sqlerr.AmbiguousParameter, message, first.Index+1)
	}
	for i, t := range b.params {
		if t == nil {
			failf(nowhere, sqlerr.IndeterminateDatatype, message, i+1)
		}
	}
}
