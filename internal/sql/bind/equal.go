package bind

import (
	"bytes"
	"reflect"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// equal reports whether two expressions are the same, but for the ids of the columns that they define themselves.
func equal(a, b plan.Expr) bool {
	if x, isRef := a.(*plan.Ref); isRef {
		y, isRef := b.(*plan.Ref)
		return isRef && x.Column == y.Column
	}
	return a == b || (reflect.TypeOf(a) == reflect.TypeOf(b) && new(matcher).match(reflect.ValueOf(a), reflect.ValueOf(b)))
}

// equalParts is equal for any other part of a plan.
func equalParts[T any](a, b *T) bool {
	return new(matcher).match(reflect.ValueOf(a), reflect.ValueOf(b))
}

// A matcher walks two plans by reflection, since they are plain data and it must miss no field of any node.
type matcher struct {
	renamed map[plan.ColumnID]plan.ColumnID
}

var columnIDType = reflect.TypeFor[plan.ColumnID]()

func (m *matcher) match(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Interface, reflect.Pointer:
		if a.IsNil() || b.IsNil() {
			return a.IsNil() == b.IsNil()
		}
		if a.Kind() == reflect.Pointer {
			return m.matchPointers(a, b)
		}
		return a.Elem().Type() == b.Elem().Type() && m.match(a.Elem(), b.Elem())
	case reflect.Struct:
		return m.matchEach(a.NumField(), a.Field, b.Field)
	case reflect.Slice:
		return a.Len() == b.Len() && m.matchEach(a.Len(), a.Index, b.Index)
	case reflect.String:
		return true // names and aliases are for EXPLAIN alone
	}
	if a.Type() == columnIDType {
		// Outside a Ref an id is a definition, and fields are in an order that puts it before its uses.
		if m.renamed == nil {
			m.renamed = map[plan.ColumnID]plan.ColumnID{}
		}
		x, y := plan.ColumnID(a.Int()), plan.ColumnID(b.Int())
		if known, seen := m.renamed[x]; seen {
			return known == y
		}
		m.renamed[x] = y
		return true
	}
	return a.Equal(b)
}

func (m *matcher) matchEach(n int, a, b func(int) reflect.Value) bool {
	for i := range n {
		if !m.match(a(i), b(i)) {
			return false
		}
	}
	return true
}

func (m *matcher) matchPointers(a, b reflect.Value) bool {
	switch x := a.Interface().(type) {
	case *fn.Function, *plan.Table:
		return a.Equal(b)
	case *types.Type:
		return sameType(x, b.Interface().(*types.Type))
	case *plan.Const:
		return sameConstant(x, b.Interface().(*plan.Const))
	case *plan.Ref:
		y := b.Interface().(*plan.Ref)
		renamed, isLocal := m.renamed[x.Column]
		return x.Column == y.Column || (isLocal && renamed == y.Column)
	}
	return m.match(a.Elem(), b.Elem())
}

// sameConstant compares binary forms, which tell 1.0 from 1.00.
func sameConstant(a, b *plan.Const) bool {
	if a.T.OID != b.T.OID || a.Value.IsNull() || b.Value.IsNull() {
		return a.T.OID == b.T.OID && a.Value.IsNull() == b.Value.IsNull()
	}
	env := types.DefaultEnv()
	return bytes.Equal(a.T.AppendBinary(env, nil, a.Value), b.T.AppendBinary(env, nil, b.Value))
}
