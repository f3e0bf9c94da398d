package exec

import (
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// A frameFolder computes an aggregate over the frame of each row of a partition in turn. It is released between
// partitions.
type frameFolder interface {
	holder
	result() types.Value
}

// extremes are the aggregates whose result is one of their inputs, with the comparison by which a later row wins.
var extremes = map[string]fn.Comparison{
	"min": fn.LessOrEqual, "bool_and": fn.LessOrEqual, "every": fn.LessOrEqual,
	"max": fn.GreaterOrEqual, "bool_or": fn.GreaterOrEqual,
}

func newFrameFolder(call *windowCall) frameFolder {
	kept := account{m: call.w.m}
	if call.frame.exclude != plan.ExcludeNothing {
		return &restartingFolder{call, kept}
	}
	if wins, ok := extremes[call.function.Name]; ok && call.frame.start.kind != plan.UnboundedPreceding {
		return &extremeFolder{call: call, order: call.site.Result.Order, wins: wins}
	}
	return &slidingFolder{call: call, kept: kept, last: call.w.m.cell()}
}

// addRows feeds a run of the partition to an accumulator.
func (c *windowCall) addRows(state fn.Accumulator, rows span, kept *account) {
	for row := rows.start; row < rows.end; row++ {
		c.w.m.step()
		if args, counts := c.argsAt(row); counts {
			kept.feed(state, c.site, args)
		}
	}
}

// A restartingFolder folds each frame anew, as a frame with a hole in it needs.
type restartingFolder struct {
	call *windowCall
	account
}

func (f *restartingFolder) result() types.Value {
	f.release()
	state := f.call.function.Aggregate()
	for _, run := range f.call.frame.runs() {
		f.call.addRows(state, run, &f.account)
	}
	return must(state.Result(f.call.site, nil))
}

// A slidingFolder adds the rows that enter the frame, and removes those that leave. Where the aggregate cannot remove
// a row, it starts again.
type slidingFolder struct {
	call   *windowCall
	state  fn.Accumulator
	folded span
	last   *types.Value
	kept   account
}

func (f *slidingFolder) result() types.Value {
	frame := f.call.frame.extent()
	if f.state != nil && frame == f.folded {
		return *f.last
	}
	if f.state == nil || frame.start > f.folded.end || frame.end < f.folded.end || !f.remove(span{f.folded.start, frame.start}) {
		f.release()
		f.state, f.folded = f.call.function.Aggregate(), span{frame.start, frame.start}
	}
	f.call.addRows(f.state, span{f.folded.end, frame.end}, &f.kept)
	f.folded, *f.last = frame, must(f.state.Result(f.call.site, nil))
	return *f.last
}

func (f *slidingFolder) remove(rows span) bool {
	remover, _ := f.state.(fn.Remover)
	for row := rows.start; row < rows.end; row++ {
		if args, counts := f.call.argsAt(row); counts && (remover == nil || !remover.Remove(f.call.site, args)) {
			return false
		}
	}
	return true
}

func (f *slidingFolder) release() {
	f.state = nil
	f.kept.release()
}

// An extremeFolder finds the least or the greatest value of a sliding frame. It keeps the rows that no later row
// beats, so the first of them that is still in the frame is the result.
type extremeFolder struct {
	call       *windowCall
	order      types.Order
	wins       fn.Comparison
	candidates []int
	seen       int
}

func (f *extremeFolder) result() types.Value {
	frame := f.call.frame.extent()
	for ; f.seen < frame.end; f.seen++ {
		f.call.w.m.step()
		args, counts := f.call.argsAt(f.seen)
		if !counts || args[0].IsNull() {
			continue
		}
		last := len(f.candidates) - 1
		for last >= 0 && f.wins.Holds(f.order.Compare(args[0], f.call.Arg(f.candidates[last], 0))) {
			last--
		}
		f.candidates = append(f.candidates[:last+1], f.seen)
	}
	for len(f.candidates) > 0 && f.candidates[0] < frame.start {
		f.candidates = f.candidates[1:]
	}
	if len(f.candidates) == 0 {
		return types.Null
	}
	return f.call.Arg(f.candidates[0], 0)
}

func (f *extremeFolder) release() { f.candidates, f.seen = nil, 0 }
