package temp

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// A heap is a list of rows that only grows. Versions of a table that differ by insertions share one, each seeing a
// prefix, so an INSERT costs no more in a large table than in a small one. A row's id is its position.
type heap struct {
	rows    [][]types.Value
	indexes []*hashIndex // beside the table's indexes; each is built when first needed
}

// A hashIndex finds the rows with a key. Rows with a NULL in the key are left out.
type hashIndex struct {
	positions map[string][]int32
	covered   int // how many of the heap's rows it knows
}

// upTo returns a heap that ends after n rows.
func (h *heap) upTo(n int) *heap {
	if n == len(h.rows) {
		return h
	}
	return &heap{rows: slices.Clone(h.rows[:n])}
}

// index brings one of the table's indexes up to date with the version r. In a unique index, it fails at the first row
// whose key an earlier one has.
func (r *relation) index(env *fn.Env, number int) (*hashIndex, error) {
	for len(r.heap.indexes) <= number {
		r.heap.indexes = append(r.heap.indexes, &hashIndex{positions: map[string][]int32{}})
	}
	index, declared := r.heap.indexes[number], r.Indexes[number]
	var key []byte
	values := make([]types.Value, len(declared.Columns))
	for ; index.covered < r.length; index.covered++ {
		if err := env.Step(); err != nil {
			return nil, err
		}
		for i, column := range declared.Columns {
			values[i] = r.heap.rows[index.covered][column]
		}
		if slices.ContainsFunc(values, types.Value.IsNull) {
			continue
		}
		key = r.appendKey(key[:0], declared, values)
		same := index.positions[string(key)]
		if declared.Unique && len(same) > 0 {
			return nil, r.duplicate(env, declared, values)
		}
		index.positions[string(key)] = append(same, int32(index.covered))
	}
	return index, nil
}

func (r *relation) appendKey(key []byte, index plan.Index, values []types.Value) []byte {
	for i, column := range index.Columns {
		key = r.Columns[column].Type.Order.AppendKey(key, values[i])
	}
	return key
}

// source reads the table of that name in the State of the running statement.
type source string

func (name source) relation(env *fn.Env) *relation {
	return env.Session.(interface{ Temporary() *State }).Temporary().relations[string(name)]
}

func (name source) Rows(env *fn.Env) int { return name.relation(env).length }

func (name source) Scan(env *fn.Env, lookup *plan.Lookup, yield func(plan.Block) error) error {
	r := name.relation(env)
	b := &block{rows: r.heap.rows[:r.length]}
	if lookup != nil {
		index, err := r.index(env, lookup.Index)
		if err != nil {
			return err
		}
		found := index.positions[string(r.appendKey(nil, r.Indexes[lookup.Index], lookup.Equal))]
		visible, _ := slices.BinarySearch(found, int32(r.length))
		b.chosen, b.sparse = found[:visible], true
	}
	if b.Len() == 0 {
		return nil
	}
	return yield(b)
}

// A block is all of the rows or, if it is sparse, the chosen ones.
type block struct {
	rows   [][]types.Value
	chosen []int32
	sparse bool
}

func (b *block) Len() int {
	if b.sparse {
		return len(b.chosen)
	}
	return len(b.rows)
}

func (b *block) Read(column, from int, out []types.Value) {
	for i := range out {
		position := from + i
		if b.sparse {
			position = int(b.chosen[position])
		}
		if row := b.rows[position]; column < len(row) {
			out[i] = row[column]
		} else {
			out[i] = types.NewInt(int64(position))
		}
	}
}
