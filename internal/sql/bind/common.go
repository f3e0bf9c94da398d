package bind

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// pickCommon chooses the type to which values that stand side by side are converted. If two are of different
// categories, it returns the choice so far and the index of the one that does not go with it; otherwise clash is -1.
func (b *binder) pickCommon(list []*types.Type) (common *types.Type, clash int) {
	common = types.Unknown
	for i, t := range list {
		switch {
		case t == types.Unknown, t == common:
		case common == types.Unknown:
			common = t
		case t.OID == common.OID:
			common = sharedShape(common, t)
		case t.Category != common.Category:
			return common, i
		case !common.Preferred && b.canCoerce(common, t) && !b.canCoerce(t, common):
			common = t
		}
	}
	if common == types.Unknown {
		return types.Text, -1
	}
	return common, -1
}

// sharedShape takes two records, or arrays of them. Their fields stay known only if they are alike.
func sharedShape(a, b *types.Type) *types.Type {
	if sameType(a, b) {
		return a
	}
	return types.ByOID(a.OID)
}

func sameType(a, b *types.Type) bool {
	switch {
	case a == b:
		return true
	case a.OID != b.OID:
		return false
	case a.Elem != nil:
		return sameType(a.Elem, b.Elem)
	}
	return slices.EqualFunc(a.Fields, b.Fields, func(x, y types.Field) bool { return sameType(x.Type, y.Type) })
}

// tryCommon returns the common type if every type converts to it implicitly, and otherwise nil.
func (b *binder) tryCommon(list []*types.Type) *types.Type {
	common, clash := b.pickCommon(list)
	if clash >= 0 || slices.ContainsFunc(list, func(t *types.Type) bool { return !b.canCoerce(t, common) }) {
		return nil
	}
	return common
}

func (b *binder) commonType(list []operand, construct string) *types.Type {
	common, clash := b.pickCommon(typesOf(list))
	if clash >= 0 {
		failf(list[clash].at, sqlerr.DatatypeMismatch, "%s types %s and %s cannot be matched", construct, common.SQLName, list[clash].Type().SQLName)
	}
	return common
}

func (b *binder) toCommon(o operand, common *types.Type, construct string) operand {
	converted, ok := b.tryCoerce(o, common, fn.Implicit)
	if !ok {
		failf(o.at, sqlerr.CannotCoerce, "%s could not convert type %s to %s", construct, o.Type().SQLName, common.SQLName)
	}
	return converted
}

// unify converts a list, in place, to its common type.
func (b *binder) unify(list []operand, construct string) (common *types.Type, modifier int32) {
	common = b.commonType(list, construct)
	for i, o := range list {
		list[i] = b.toCommon(o, common, construct)
	}
	return common, commonModifier(list)
}

func commonModifier(list []operand) int32 {
	if slices.ContainsFunc(list, func(o operand) bool { return o.modifier != list[0].modifier }) {
		return types.NoModifier
	}
	return list[0].modifier
}

// everyPart reports whether test holds of t, or of all the scalars that its elements and known fields are made of.
func everyPart(t *types.Type, test func(*types.Type) bool) bool {
	if t.Elem != nil {
		return everyPart(t.Elem, test)
	}
	return test(t) && !slices.ContainsFunc(t.Fields, func(f types.Field) bool { return !everyPart(f.Type, test) })
}

func hasEquality(t *types.Type) bool {
	return everyPart(t, func(t *types.Type) bool { return t.Order != nil })
}

func isSortable(t *types.Type) bool {
	return everyPart(t, func(t *types.Type) bool { return t.Order != nil && t != types.Xid && t != types.ACLItem })
}

func requireEquality(t *types.Type, at location) {
	if !hasEquality(t) {
		failf(at, sqlerr.UndefinedFunction, "could not identify an equality operator for type %s", t.SQLName)
	}
}

// checkRecordComparison refuses what comparing two records would fail on, as far as their fields are known.
func checkRecordComparison(call *plan.Call) {
	if call.Function.Compares == 0 {
		return
	}
	left, right := call.Args[0].Type(), call.Args[1].Type()
	if left.Elem != nil && right.Elem != nil {
		requireEquality(left.Elem, nowhere)
		left, right = left.Elem, right.Elem
	}
	if left.Fields == nil || right.Fields == nil {
		return
	}
	for i := range min(len(left.Fields), len(right.Fields)) {
		x, y := left.Fields[i].Type, right.Fields[i].Type
		if x.OID != y.OID {
			failf(nowhere, sqlerr.DatatypeMismatch, "cannot compare dissimilar column types %s and %s at record column %d", x.SQLName, y.SQLName, i+1)
		}
		requireEquality(x, nowhere)
	}
	if len(left.Fields) != len(right.Fields) {
		failf(nowhere, sqlerr.DatatypeMismatch, "cannot compare record types with different numbers of columns")
	}
}
