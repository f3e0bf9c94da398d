package bind

import (
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A route is how a value of one type becomes one of another.
type route byte

const (
	noRoute route = iota
	unchanged
	byRelabel
	byFunction
	byElement
	byText
)

func isRecord(t *types.Type) bool { return t.OID == types.Record.OID }

func isVector(t *types.Type) bool { return t == types.Int2Vector || t == types.OidVector }

// arrayOf returns the array type of t, which remembers a record's fields.
func arrayOf(t *types.Type, at location) *types.Type {
	if t.Array == nil {
		failf(at, sqlerr.UndefinedObject, "could not find array type for data type %s", t.SQLName)
	}
	if t.Fields == nil {
		return t.Array
	}
	array := *t.Array
	array.Elem = t
	return &array
}

func (b *binder) route(from, to *types.Type, context fn.CastContext) (route, *fn.Function) {
	if from.OID == to.OID {
		return unchanged, nil
	}
	if cast := b.Functions.CastBetween(from, to); cast != nil {
		switch {
		case cast.Context > context:
			return noRoute, nil
		case cast.Function == nil:
			return byRelabel, nil
		}
		return byFunction, cast.Function
	}
	if from.Elem != nil && to.Elem != nil && !isVector(to) {
		if r, _ := b.route(from.Elem, to.Elem, context); r != noRoute {
			return byElement, nil
		}
	}
	if (context >= fn.Assignment && to.Category == types.CategoryString) ||
		(context == fn.Explicit && from.Category == types.CategoryString && to.Codec != nil) {
		return byText, nil
	}
	return noRoute, nil
}

// canCoerce reports whether a value converts implicitly.
func (b *binder) canCoerce(from, to *types.Type) bool {
	if from == types.Unknown {
		return true
	}
	r, _ := b.route(from, to, fn.Implicit)
	return r != noRoute
}

// tryCoerce converts o to a type, with no modifier of its own.
func (b *binder) tryCoerce(o operand, to *types.Type, context fn.CastContext) (_ operand, ok bool) {
	if o.isUnknown() && to != types.Unknown {
		return computed(b.resolveUnknown(o, to, types.NoModifier), o.at), true
	}
	typed := plan.Typed{T: to}
	switch r, f := b.route(o.Type(), to, context); r {
	case unchanged:
		return o, true
	case byRelabel:
		return computed(&plan.Relabel{Typed: typed, Arg: o.Expr}, o.at), true
	case byFunction:
		return computed(&plan.Call{Typed: typed, Function: f, Args: castArgs(f, o.Expr, types.NoModifier, context)}, o.at), true
	case byText:
		return computed(&plan.ViaText{Typed: typed, Arg: o.Expr}, o.at), true
	case byElement:
		return b.mapArray(o, to, func(element operand) operand {
			converted, _ := b.tryCoerce(element, to.Elem, context)
			return converted
		}), true
	}
	return o, false
}

// castArgs adds the modifier and the explicitness, as far as f takes them.
func castArgs(f *fn.Function, value plan.Expr, modifier int32, context fn.CastContext) []plan.Expr {
	if len(f.Args) == 1 {
		return []plan.Expr{value}
	}
	return []plan.Expr{value, integer(modifier), constant(types.Bool, types.NewBool(context == fn.Explicit))}[:len(f.Args)]
}

func (b *binder) mapArray(array operand, to *types.Type, convert func(operand) operand) operand {
	id := b.newColumn("element", array.Type().Elem)
	body := convert(computed(b.ref(id), array.at))
	return computed(&plan.MapArray{Typed: plan.Typed{T: to}, Arg: array.Expr, Element: id, Body: body.Expr}, array.at)
}

// tryConvert converts o to a type, and makes it fit a modifier.
func (b *binder) tryConvert(o operand, to *types.Type, modifier int32, context fn.CastContext) (_ operand, ok bool) {
	if o.isUnknown() && to != types.Unknown {
		o = computed(b.resolveUnknown(o, to, modifier), o.at)
	} else if o, ok = b.tryCoerce(o, to, context); !ok {
		return o, false
	}
	return b.fit(o, modifier, context), true
}

// fit applies a type modifier.
func (b *binder) fit(o operand, modifier int32, context fn.CastContext) operand {
	if o.modifier == modifier {
		return o
	}
	switch t := o.Type(); {
	case modifier == types.NoModifier:
	case t.Elem != nil:
		o = b.mapArray(o, t, func(element operand) operand { return b.fit(element, modifier, context) })
	default:
		cast := b.Functions.CastBetween(t, t)
		if cast == nil {
			failAt(o.at, sqlerr.Unsupported("a modifier for type %s", t.SQLName))
		}
		o.Expr = &plan.Call{Typed: plan.Typed{T: t}, Function: cast.Function, Args: castArgs(cast.Function, o.Expr, modifier, context)}
	}
	return operand{Expr: o.Expr, modifier: modifier, at: o.at}
}

// require converts the argument of a construct that takes one type.
func (b *binder) require(o operand, t *types.Type, construct string) operand {
	converted, ok := b.tryCoerce(o, t, fn.Assignment)
	if !ok {
		failf(o.at, sqlerr.DatatypeMismatch, "argument of %s must be type %s, not type %s", construct, t.SQLName, o.Type().SQLName)
	}
	return converted
}

// typed makes text of what is still unknown.
func (b *binder) typed(o operand) operand {
	if o.isUnknown() {
		return computed(b.resolveUnknown(o, types.Text, types.NoModifier), o.at)
	}
	return o
}

// resolveUnknown gives a type to a literal or a parameter. Only an interval is read differently for its modifier.
func (b *binder) resolveUnknown(o operand, to *types.Type, modifier int32) plan.Expr {
	switch e := o.Expr.(type) {
	case *plan.Param:
		return b.inferParam(e, to, o.at)
	case *plan.Const:
		if e.Value.IsNull() {
			return null(to)
		}
		return b.readLiteral(e.Value.Text(), to, modifier, o.at)
	}
	return &plan.ViaText{Typed: plan.Typed{T: to}, Arg: o.Expr}
}

func (b *binder) readLiteral(text string, t *types.Type, modifier int32, at location) *plan.Const {
	var value types.Value
	var err error
	switch {
	case t.Codec == nil:
		failf(at, sqlerr.FeatureNotSupported, "cannot accept a value of type %s", t.Name)
	case t == types.Interval:
		value, err = types.ParseInterval(b.Env.Env, text, modifier)
	default:
		value, err = t.Parse(b.Env.Env, text)
	}
	checkAt(at, err)
	b.readsSession = b.readsSession || dependsOnSession(t, text)
	return constant(t, value)
}

// dependsOnSession reports whether another session, or this one later, might read a literal as another value.
func dependsOnSession(t *types.Type, text string) bool {
	switch {
	case t.Elem != nil:
		return dependsOnSession(t.Elem, "-any")
	case t == types.Date, t == types.Timestamp:
		// A year first is read alike in every DateStyle, and "now" and "today" have letters.
		return strings.IndexByte(text, '-') != len("2000") || strings.Trim(text, "0123456789-:. T") != ""
	case t == types.Interval:
		return strings.Contains(text, "-") // IntervalStyle says how far a sign reaches
	}
	return t.Category == types.CategoryDateTime || strings.HasPrefix(t.Name, "reg")
}
