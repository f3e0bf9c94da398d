package exec

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// An ordering computes sort keys, and compares rows that begin with them.
type ordering struct {
	tuple
	m    *machine
	keys []sortKey
}

type sortKey struct {
	keyType
	descending, nullsFirst bool
}

func (c *compiler) ordering(keys []plan.SortKey) *ordering {
	o := &ordering{m: c.machine, keys: make([]sortKey, len(keys))}
	exprs := make([]plan.Expr, len(keys))
	for i, key := range keys {
		exprs[i], o.keys[i] = key.Expr, sortKey{keyTypeOf(key.Expr.Type().Order), key.Descending, key.NullsFirst}
	}
	o.tuple = c.tuple(exprs)
	return o
}

func ascending(exprs []plan.Expr) []plan.SortKey {
	keys := make([]plan.SortKey, len(exprs))
	for i, e := range exprs {
		keys[i].Expr = e
	}
	return keys
}

func (o *ordering) compare(a, b []types.Value) int { return compareBy(o.keys, a, b) }

func compareBy(keys []sortKey, a, b []types.Value) int {
	for i := range keys {
		if order := keys[i].compare(&a[i], &b[i]); order != 0 {
			return order
		}
	}
	return 0
}

func (k *sortKey) compare(a, b *types.Value) (order int) {
	switch {
	case a.IsNull() && b.IsNull():
		return 0
	case a.IsNull() || b.IsNull():
		if a.IsNull() == k.nullsFirst {
			return -1
		}
		return 1
	case k.kind == byInteger:
		order = cmp.Compare(a.Int(), b.Int())
	case k.kind == byText:
		order = strings.Compare(a.Text(), b.Text())
	default:
		order = k.order.Compare(*a, *b)
	}
	if k.descending {
		return -order
	}
	return order
}

// prefix returns a number that never orders two values against their key, though it may fail to tell them apart.
func (k *sortKey) prefix(v types.Value) (prefix uint64) {
	switch {
	case v.IsNull() && k.nullsFirst:
		return 0
	case v.IsNull():
		return math.MaxUint64
	case k.kind == byInteger:
		prefix = uint64(v.Int()) ^ 1<<63
	case k.kind == byText:
		var head [8]byte
		copy(head[:], v.Text())
		prefix = binary.BigEndian.Uint64(head[:])
	}
	if k.descending {
		return ^prefix
	}
	return prefix
}

// A ranked is a row's number, with enough of one key to decide most comparisons without reading the row.
type ranked struct {
	prefix uint64
	row    int
}

// sorted returns the numbers of the rows in order. Equal rows stay as they came.
func (o *ordering) sorted(rows *rowStore) []ranked {
	rows.charge(16 * int64(rows.count))
	ranks := make([]ranked, rows.count)
	for i := range ranks {
		ranks[i].row = i
	}
	o.sortFrom(0, ranks, rows)
	return ranks
}

// sortFrom sorts rows that are equal in the keys before this one: by its prefix, and then each run with one prefix.
func (o *ordering) sortFrom(position int, ranks []ranked, rows *rowStore) {
	if len(ranks) < 2 || position == len(o.keys) {
		return
	}
	key := &o.keys[position]
	value := func(r ranked) *types.Value { return &rows.row(r.row)[position] }
	for i := range ranks {
		ranks[i].prefix = key.prefix(*value(ranks[i]))
	}
	slices.SortFunc(ranks, func(a, b ranked) int {
		if o.m.step(); a.prefix != b.prefix {
			return cmp.Compare(a.prefix, b.prefix)
		}
		return a.row - b.row
	})
	for len(ranks) > 0 {
		end, allEqual := 1, true
		for ; end < len(ranks) && ranks[end].prefix == ranks[0].prefix; end++ {
			allEqual = allEqual && key.equal(value(ranks[0]), value(ranks[end]))
		}
		if allEqual {
			o.sortFrom(position+1, ranks[:end], rows)
		} else {
			slices.SortFunc(ranks[:end], func(a, b ranked) int {
				o.m.step()
				return cmp.Or(compareBy(o.keys[position:], rows.row(a.row)[position:], rows.row(b.row)[position:]), a.row-b.row)
			})
		}
		ranks = ranks[end:]
	}
}
