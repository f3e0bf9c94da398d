package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// The bits of WindowDef.FrameOptions. The bit for a frame's end follows the same one for its start.
const (
	frameGiven              = 1 << 0
	frameRows               = 1 << 2
	frameGroups             = 1 << 3
	startUnboundedPreceding = 1 << 5
	startUnboundedFollowing = 1 << 7
	startPreceding          = 1 << 11
	startFollowing          = 1 << 13
	excludeCurrentRow       = 1 << 15
	excludeGroup            = 1 << 16
	excludeTies             = 1 << 17
)

var frameUnitNames = [...]string{plan.RangeFrame: "RANGE", plan.RowsFrame: "ROWS", plan.GroupsFrame: "GROUPS"}

func (b *binder) frame(def *pg.WindowDef, order []plan.SortKey) plan.Frame {
	var f plan.Frame
	options := def.FrameOptions
	switch {
	case options&frameRows != 0:
		f.Unit = plan.RowsFrame
	case options&frameGroups != 0:
		if f.Unit = plan.GroupsFrame; len(order) == 0 {
			failf(def.Location, sqlerr.WindowingError, "GROUPS mode requires an ORDER BY clause")
		}
	case (def.StartOffset != nil || def.EndOffset != nil) && len(order) != 1:
		failf(def.Location, sqlerr.WindowingError, "RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column")
	}
	switch {
	case options&excludeCurrentRow != 0:
		f.Exclude = plan.ExcludeCurrentRow
	case options&excludeGroup != 0:
		f.Exclude = plan.ExcludeGroup
	case options&excludeTies != 0:
		f.Exclude = plan.ExcludeTies
	}
	f.Start = b.frameBound(f.Unit, boundKind(options), def.StartOffset, order)
	f.End = b.frameBound(f.Unit, boundKind(options>>1), def.EndOffset, order)
	return f
}

func boundKind(options int32) plan.BoundKind {
	switch {
	case options&startUnboundedPreceding != 0:
		return plan.UnboundedPreceding
	case options&startUnboundedFollowing != 0:
		return plan.UnboundedFollowing
	case options&startPreceding != 0:
		return plan.Preceding
	case options&startFollowing != 0:
		return plan.Following
	}
	return plan.CurrentRow
}

func (b *binder) frameBound(unit plan.FrameUnit, kind plan.BoundKind, n *pg.Node, order []plan.SortKey) plan.FrameBound {
	bound := plan.FrameBound{Kind: kind}
	if n == nil {
		return bound
	}
	name := frameUnitNames[unit]
	offset := b.fixedExpr(&clause{name: "window " + name}, n, name)
	if unit != plan.RangeFrame {
		bound.Offset = b.require(offset, types.Int8, name).Expr
		return bound
	}
	bound.InRange = b.inRange(order[0].Expr.Type(), offset)
	bound.Offset = b.coerceArg(offset, bound.InRange.Args[2].Type).Expr
	return bound
}

// inRange finds the in_range function for a sort key. It prefers the offset's own type, or for a literal the key's.
func (b *binder) inRange(key *types.Type, offset operand) *fn.Function {
	preferred := offset.Type()
	if offset.isUnknown() {
		preferred = key
	}
	var forKey, fitting []*fn.Function
	for _, f := range b.Functions.FunctionsNamed("in_range") {
		if f.Args[0].Type != key {
			continue
		}
		if f.Args[2].Type == preferred {
			return f
		}
		if forKey = append(forKey, f); b.canCoerce(offset.Type(), f.Args[2].Type) {
			fitting = append(fitting, f)
		}
	}
	const what = "RANGE with offset PRECEDING/FOLLOWING "
	switch {
	case len(forKey) == 0:
		failf(offset.at, sqlerr.FeatureNotSupported, what+"is not supported for column type %s", key.SQLName)
	case len(fitting) == 0:
		failAt(offset.at, sqlerr.New(sqlerr.FeatureNotSupported, what+"is not supported for column type %s and offset type %s",
			key.SQLName, offset.Type().SQLName).WithHint("Cast the offset value to an appropriate type."))
	case len(fitting) > 1:
		failAt(offset.at, sqlerr.New(sqlerr.FeatureNotSupported, what+"has multiple interpretations for column type %s and offset type %s",
			key.SQLName, offset.Type().SQLName).WithHint("Cast the offset value to the exact intended type."))
	}
	return fitting[0]
}
