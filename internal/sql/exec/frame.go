package exec

import (
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A span is a half-open run of a partition's rows.
type span struct{ start, end int }

func (s span) len() int { return max(s.end-s.start, 0) }

// A frame finds the rows that the current row sees. Within a partition its ends only move forward.
type frame struct {
	w          *windower
	unit       plan.FrameUnit
	exclude    plan.FrameExclusion
	start, end frameBound
}

type frameBound struct {
	kind    plan.BoundKind
	isEnd   bool
	compute expr
	offset  *types.Value
	// For a RANGE with an offset.
	inRange fn.Scalar
	site    *fn.Call
	args    []types.Value
	reached int
}

func (c *compiler) frame(w *windower, f plan.Frame, order []plan.SortKey) frame {
	return frame{w, f.Unit, f.Exclude, c.frameBound(f.Start, false, order), c.frameBound(f.End, true, order)}
}

func (c *compiler) frameBound(b plan.FrameBound, isEnd bool, order []plan.SortKey) frameBound {
	bound := frameBound{kind: b.Kind, isEnd: isEnd}
	if b.Offset != nil {
		bound.compute, bound.offset = c.expr(b.Offset), c.cell()
	}
	if b.InRange != nil {
		key, flag := order[0].Expr, &plan.Const{Typed: plan.Typed{T: types.Bool}}
		bound.site = c.callSite(types.Bool, []plan.Expr{key, key, b.Offset, flag, flag})
		bound.inRange, bound.args = b.InRange.Scalar, c.scratch(5)
	}
	return bound
}

func (f *frame) loadOffsets() {
	f.start.loadOffset(f.unit, "starting")
	f.end.loadOffset(f.unit, "ending")
}

func (b *frameBound) loadOffset(unit plan.FrameUnit, which string) {
	if b.compute == nil {
		return
	}
	if *b.offset = b.compute(); b.offset.IsNull() {
		fail(sqlerr.New(sqlerr.NullValueNotAllowed, "frame %s offset must not be null", which))
	}
	if unit != plan.RangeFrame && b.offset.Int() < 0 {
		fail(sqlerr.New(sqlerr.InvalidPrecedingOrFollowingSize, "frame %s offset must not be negative", which))
	}
}

func (f *frame) rewind() { f.start.reached, f.end.reached = 0, 0 }

// extent returns the frame before any exclusion. An empty one ends where it starts.
func (f *frame) extent() span {
	start := f.position(&f.start)
	return span{start, max(start, f.position(&f.end))}
}

// runs returns the frame's rows, in order: those before the excluded ones, the current row if ties alone are
// excluded, and those after.
func (f *frame) runs() [3]span {
	w, whole := f.w, f.extent()
	self := span{w.current, w.current + 1}
	gap := span{w.peers[w.group], w.peers[w.group+1]}
	var kept span
	switch f.exclude {
	case plan.ExcludeNothing:
		return [3]span{whole}
	case plan.ExcludeCurrentRow:
		gap = self
	case plan.ExcludeTies:
		kept = span{max(self.start, whole.start), min(self.end, whole.end)}
	}
	return [3]span{{whole.start, min(gap.start, whole.end)}, kept, {max(gap.end, whole.start), whole.end}}
}

// position returns the first row of the frame, or for its end the first row after it.
func (f *frame) position(b *frameBound) int {
	w := f.w
	count := len(w.members)
	var shift int
	switch {
	case b.kind == plan.UnboundedPreceding:
		return 0
	case b.kind == plan.UnboundedFollowing:
		return count
	case b.inRange != nil:
		for b.reached < count && f.comesBefore(b) {
			w.m.step()
			b.reached++
		}
		return b.reached
	case b.kind == plan.Preceding:
		shift = -int(min(b.offset.Int(), int64(count)))
	case b.kind == plan.Following:
		shift = int(min(b.offset.Int(), int64(count)))
	}
	if b.isEnd {
		shift++
	}
	if f.unit == plan.RowsFrame {
		return min(max(w.current+shift, 0), count)
	}
	return w.peers[min(max(w.group+shift, 0), len(w.peers)-1)]
}

// comesBefore reports whether the row that b has reached lies before b's place in a RANGE frame with an offset.
func (f *frame) comesBefore(b *frameBound) bool {
	w := f.w
	key := &w.keys[w.partitionKeys]
	value, base := w.row(b.reached)[w.partitionKeys], w.row(w.current)[w.partitionKeys]
	if value.IsNull() || base.IsNull() { // NULLs are within any offset of each other, and of nothing else
		order := key.compare(&value, &base)
		return order < 0 || order == 0 && b.isEnd
	}
	subtract, atMost := (b.kind == plan.Preceding) != key.descending, b.isEnd != key.descending
	b.args[0], b.args[1], b.args[2] = value, base, *b.offset
	b.args[3], b.args[4] = types.NewBool(subtract), types.NewBool(atMost)
	return must(b.inRange(b.site, b.args)).Bool() == b.isEnd
}
