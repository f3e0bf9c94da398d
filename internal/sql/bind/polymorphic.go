package bind

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func isPolymorphic(t *types.Type) bool {
	switch t {
	case types.AnyElement, types.AnyNonArray, types.AnyArray, types.AnyCompatible, types.AnyCompatibleArray:
		return true
	}
	return false
}

// A deduction is what the polymorphic types of one call stand for. A nil type could not be told.
type deduction struct {
	element, array *types.Type // anyelement and anynonarray; anyarray
	compatible     *types.Type
}

func (b *binder) deduce(actual, declared []*types.Type) (d deduction, consistent bool) {
	var compatibles []*types.Type
	for i, t := range actual {
		wantsArray := declared[i] == types.AnyArray || declared[i] == types.AnyCompatibleArray
		switch {
		case t == types.Unknown || !isPolymorphic(declared[i]):
		case wantsArray && t == types.AnyArray:
			// A catalog column of that very type: its elements are known at run time alone.
			d.array = t
		case wantsArray && t.Elem == nil:
			return d, false
		case declared[i] == types.AnyCompatible:
			compatibles = append(compatibles, t)
		case declared[i] == types.AnyCompatibleArray:
			compatibles = append(compatibles, t.Elem)
		case wantsArray:
			if !agree(&d.array, t) || !agree(&d.element, t.Elem) {
				return d, false
			}
		case !agree(&d.element, t):
			return d, false
		}
	}
	if d.element != nil && d.element.Elem != nil && slices.Contains(declared, types.AnyNonArray) {
		return d, false
	}
	d.compatible = b.tryCommon(compatibles)
	return d, d.compatible != nil
}

// agree records t as what a polymorphic type stands for, unless it stands for another already.
func agree(known **types.Type, t *types.Type) bool {
	switch {
	case *known == nil:
		*known = t
	case (*known).OID != t.OID:
		return false
	default:
		*known = sharedShape(*known, t)
	}
	return true
}

// concrete replaces a polymorphic type.
func (d deduction) concrete(t *types.Type) *types.Type {
	switch {
	case !isPolymorphic(t):
		return t
	case t == types.AnyCompatible:
		return d.compatible
	case t == types.AnyCompatibleArray:
		return arrayOf(d.compatible, nowhere)
	case t == types.AnyArray && d.array != nil:
		return d.array
	case d.element == nil:
		failf(nowhere, sqlerr.DatatypeMismatch, "could not determine polymorphic type because input has type unknown")
	case t == types.AnyArray:
		return arrayOf(d.element, nowhere)
	}
	return d.element
}

// A resolved overload is a candidate without polymorphic types.
type resolved struct {
	candidate
	result *types.Type
}

func (b *binder) resolve(c candidate, actual []*types.Type) resolved {
	var d deduction
	if slices.ContainsFunc(c.args, isPolymorphic) {
		d, _ = b.deduce(actual, c.args)
		c.args = slices.Clone(c.args)
		for i, t := range c.args {
			c.args[i] = d.concrete(t)
		}
	}
	if c.function.Volatility == fn.Volatile {
		b.volatileCalls++
	}
	return resolved{c, d.resultOf(c.function)}
}

func (d deduction) resultOf(f *fn.Function) *types.Type {
	if len(f.Outputs) <= 1 {
		return d.concrete(f.Result)
	}
	fields := slices.Clone(f.Outputs)
	for i := range fields {
		fields[i].Type = d.concrete(fields[i].Type)
	}
	return types.RecordOf(fields)
}
