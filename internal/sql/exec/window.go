package exec

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// A windower sorts its input and then walks through each partition. A kept row has the partition's keys, the order's
// keys, each call's filter and arguments, and the input's columns.
type windower struct {
	*ordering
	partitionKeys int
	calls         []*windowCall
	saved         []*types.Value
	head          []types.Value // a row without the input's columns
	rows          *rowStore

	// The partition being walked.
	members []ranked
	peers   []int // where each run of peers starts, and then the end
	current int
	group   int // the current row's run of peers
}

// A windowCall is one function over a windower's partitions. It is the fn.Partition that the function sees.
type windowCall struct {
	w        *windower
	function *fn.Function
	site     *fn.Call
	slot     *types.Value
	filter   test
	args     tuple
	offset   int // where its part of a row starts
	frame    frame
	folder   frameFolder // nil unless the function is an aggregate
}

func (c *compiler) window(n *plan.Window, next flow) flow {
	w := &windower{saved: c.readFrom(n.Input), partitionKeys: len(n.Partition)}
	w.ordering = c.ordering(slices.Concat(ascending(n.Partition), n.Order))
	width := len(w.keys)
	for _, call := range n.Calls {
		wc := &windowCall{
			w: w, function: call.Function, site: c.callSite(c.columns[call.ID].Type, call.Args), slot: c.slot(call.ID),
			filter: c.test(call.Filter), args: c.tuple(call.Args), offset: width, frame: c.frame(w, call.Frame, n.Order),
		}
		if call.Function.Window == nil {
			wc.folder = newFrameFolder(wc)
		}
		w.calls = append(w.calls, wc)
		width += 1 + len(call.Args)
	}
	w.head, w.rows = c.scratch(width), c.newRowStore(width+len(w.saved))
	c.own(w)
	input := c.node(n.Input, w.consume)
	return releasing(w, func() bool {
		for _, call := range w.calls {
			call.frame.loadOffsets()
		}
		input()
		for rest := w.sorted(w.rows); len(rest) > 0; rest = rest[len(w.members):] {
			if w.enterPartition(rest); !w.yieldPartition(next) {
				return false
			}
		}
		return true
	})
}

func (w *windower) consume() bool {
	w.load()
	copy(w.head, w.values)
	for _, call := range w.calls {
		counts := (call.filter == nil || call.filter()) && (call.args.load() || call.function.SeesNulls)
		w.head[call.offset] = types.NewBool(counts)
		copy(w.head[call.offset+1:], call.args.values)
	}
	w.rows.add(w.head, w.saved)
	return true
}

// enterPartition finds the partition with which rest begins, and its runs of peers.
func (w *windower) enterPartition(rest []ranked) {
	w.members, w.peers = rest, append(w.peers[:0], 0)
	end := 1
	for ; end < len(rest); end++ {
		w.m.step()
		before, row := w.row(end-1), w.row(end)
		if compareBy(w.keys[:w.partitionKeys], before, row) != 0 {
			break
		}
		if compareBy(w.keys[w.partitionKeys:], before[w.partitionKeys:], row[w.partitionKeys:]) != 0 {
			w.peers = append(w.peers, end)
		}
	}
	w.members, w.peers, w.group = rest[:end], append(w.peers, end), 0
	for _, call := range w.calls {
		if call.frame.rewind(); call.folder != nil {
			call.folder.release()
		}
	}
}

func (w *windower) yieldPartition(next flow) bool {
	for w.current = 0; w.current < len(w.members); w.current++ {
		w.m.step()
		if w.current == w.peers[w.group+1] {
			w.group++
		}
		for _, call := range w.calls {
			if call.folder != nil {
				*call.slot = call.folder.result()
			} else {
				*call.slot = must(call.function.Window(call.site, call))
			}
		}
		if scatter(w.saved, w.row(w.current)[len(w.head):]); !next() {
			return false
		}
	}
	return true
}

func (w *windower) row(member int) []types.Value { return w.rows.row(w.members[member].row) }

func (w *windower) release() {
	w.members, w.peers = nil, nil
	w.rows.release()
	for _, call := range w.calls {
		if call.folder != nil {
			call.folder.release()
		}
	}
}

// argsAt returns a row's arguments, and whether an aggregate takes them.
func (c *windowCall) argsAt(member int) (args []types.Value, counts bool) {
	row := c.w.row(member)[c.offset:]
	return row[1 : 1+len(c.args.values)], row[0].Bool()
}

func (c *windowCall) Len() int     { return len(c.w.members) }
func (c *windowCall) Current() int { return c.w.current }

func (c *windowCall) Peers() (start, end, number int) {
	return c.w.peers[c.w.group], c.w.peers[c.w.group+1], c.w.group
}

func (c *windowCall) Arg(row, arg int) types.Value { return c.w.row(row)[c.offset+1+arg] }

func (c *windowCall) InFrame(n int) (row int, found bool) {
	runs := c.frame.runs()
	if n < 0 {
		for _, run := range runs {
			n += run.len()
		}
	}
	for _, run := range runs {
		if 0 <= n && n < run.len() {
			return run.start + n, true
		}
		n -= run.len()
	}
	return 0, false
}
