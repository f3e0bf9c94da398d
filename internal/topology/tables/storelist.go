package tables

import (
	"slices"
	"sync/atomic"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// storesWith declares the column of a range's stores in one role.
func storesWith(name, doc string, role conformance.Role) relation.Column[row] {
	return relation.Of(name, types.Int8.Array, doc, func(r row) types.Value {
		ids := make([]int64, 0, 8)
		for _, replica := range r.System.Ranges.Replicas(r.i) {
			if replica.Role == role {
				ids = append(ids, r.System.Stores[replica.Store].ID)
			}
		}
		if len(ids) == 0 {
			return noStores
		}
		return storeList(ids)
	}).Required()
}

var noStores = types.NewArray(types.Int8, nil)

// A storeArray holds an array of the usual size in one allocation.
type storeArray struct {
	types.Array
	dims   [1]types.Dim
	values [3]types.Value
}

const internedBits = 12

// interned holds recent arrays by the hash of their elements. Many ranges lie on the same stores, and an array for each
// would keep the garbage collector busy throughout a scan.
var interned [1 << internedBits]atomic.Pointer[storeArray]

func storeList(ids []int64) types.Value {
	var hash uint64
	for _, id := range ids {
		hash = (hash ^ hash>>32 ^ uint64(id)) * 0x9e3779b97f4a7c15
	}
	slot := &interned[hash>>(64-internedBits)]
	a := slot.Load()
	if a == nil || !slices.EqualFunc(a.Values, ids, func(v types.Value, id int64) bool { return v.Int() == id }) {
		a = &storeArray{dims: [1]types.Dim{{Lower: 1, Len: len(ids)}}}
		a.Array = types.Array{Elem: types.Int8, Dims: a.dims[:], Values: a.values[:0]}
		for _, id := range ids {
			a.Values = append(a.Values, types.NewInt(id))
		}
		slot.Store(a)
	}
	return types.NewRef(&a.Array)
}
