package exec

import (
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// A hashed runs a plan.Hash. It reads its input at the first probe, so a side that is never probed costs nothing.
type hashed struct {
	m           *machine
	input, next flow
	inputs      watch
	key, sought tuple
	saved       []*types.Value

	lazy bool
	// keepUnkeyed also keeps the rows whose key has a NULL, which no probe finds.
	keepUnkeyed bool

	built     bool
	filtering bool // the input is being compared with one probe, and not kept
	table     *keyTable
	rows      *rowStore
	chains    []chain // by key
	following []int32 // by row: the next with the same key, or -1
	unkeyed   int

	// The state of the latest probe.
	current    int
	probedNull bool
}

type chain struct{ first, last int32 }

func (c *compiler) hash(n *plan.Hash, next flow) *hashed {
	h := &hashed{m: c.machine, next: next, lazy: n.Lazy, saved: c.readFrom(n.Input)}
	keys, probes := make([]plan.Expr, len(n.Keys)), make([]plan.Expr, len(n.Keys))
	keyTypes := make([]keyType, len(n.Keys))
	for i, k := range n.Keys {
		keys[i], probes[i], keyTypes[i] = k.Key, k.Probe, keyTypeOf(k.Equality.Function.Order)
	}
	h.key, h.sought = c.tuple(keys), c.tuple(probes)
	h.table, h.rows = c.newKeyTable(keyTypes), c.newRowStore(len(h.saved))
	h.inputs = c.watch(plan.NeedsOfNode(n.Input))
	h.input = c.node(n.Input, h.consume)
	c.own(h)
	return h
}

// probe yields the rows that have the sought key.
func (h *hashed) probe() bool {
	if h.inputs.changed() {
		if h.release(); h.lazy {
			return h.filter()
		}
	}
	if h.build(); h.rows.count == 0 {
		return true
	}
	if h.probedNull = !h.sought.load(); h.probedNull {
		return true
	}
	number := h.table.find(h.sought.values)
	if number < 0 {
		return true
	}
	for row := h.chains[number].first; row >= 0; row = h.following[row] {
		if h.restore(int(row)); !h.next() {
			return false
		}
	}
	return true
}

// refresh makes sure that the kept rows are the input's.
func (h *hashed) refresh() {
	if h.inputs.changed() {
		h.release()
	}
	h.build()
}

func (h *hashed) build() {
	if !h.built {
		h.built, h.filtering = true, false
		h.input()
	}
}

func (h *hashed) filter() bool {
	h.filtering = true
	return !h.sought.load() || h.input()
}

func (h *hashed) consume() bool {
	keyed := h.key.load()
	if h.filtering {
		for i := range h.key.values {
			if !h.table.types[i].equal(&h.key.values[i], &h.sought.values[i]) {
				return true
			}
		}
		return h.next()
	}
	row := int32(h.rows.count)
	if keyed {
		if number, added := h.table.add(h.key.values); added {
			h.chains = push(h.chains, chain{row, row})
		} else {
			h.following[h.chains[number].last], h.chains[number].last = row, row
		}
	} else if h.unkeyed++; !h.keepUnkeyed {
		return true
	}
	h.rows.add(nil, h.saved)
	h.following = push(h.following, -1)
	return true
}

func (h *hashed) restore(row int) {
	h.m.step()
	h.current = row
	scatter(h.saved, h.rows.row(row))
}

// barren reports that no probe can find anything.
func (h *hashed) barren() bool { return h.built && h.rows.count == 0 }

func (h *hashed) release() {
	h.built, h.chains, h.following, h.unkeyed = false, nil, nil, 0
	h.table.release()
	h.rows.release()
}
