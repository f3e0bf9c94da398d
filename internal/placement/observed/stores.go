package observed

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/plumbline-db/plumbline/conformance"
)

// A StoreIndex is a position in System.Stores.
type StoreIndex uint16

const maxStores = math.MaxUint16

// A Store is a place that can hold replicas.
type Store struct {
	conformance.Store
	// Described is false for a store that only ranges mention. Nothing but its ID is known. It counts as live, so that
	// no violation is reported that the facts do not prove.
	Described bool
	// Replicas is how many it holds.
	Replicas int
}

// Label is what messages call the store.
func (s *Store) Label() string {
	if s.Name != "" {
		return s.Name
	}
	return "s" + strconv.FormatInt(s.ID, 10)
}

// storeTable turns IDs into positions.
type storeTable struct {
	list []Store
	byID map[int64]StoreIndex
}

func newStoreTable(stores []conformance.Store) (*storeTable, error) {
	if len(stores) > maxStores {
		return nil, fmt.Errorf("there are more than %d stores", maxStores)
	}
	t := &storeTable{byID: make(map[int64]StoreIndex, len(stores))}
	for i, store := range stores {
		if first, seen := t.byID[store.ID]; seen {
			return nil, fmt.Errorf("stores[%d]: the id %d is already that of stores[%d]", i, store.ID, first)
		}
		t.byID[store.ID] = StoreIndex(i)
		t.list = append(t.list, Store{Store: store, Described: true})
	}
	slices.SortFunc(t.list, func(a, b Store) int { return cmp.Compare(a.ID, b.ID) })
	for i, store := range t.list {
		t.byID[store.ID] = StoreIndex(i)
	}
	return t, nil
}

// index adds the store as undescribed if it is new.
func (t *storeTable) index(id int64) (StoreIndex, error) {
	if i, ok := t.byID[id]; ok {
		return i, nil
	}
	if len(t.list) == maxStores {
		return 0, fmt.Errorf("there are more than %d stores", maxStores)
	}
	t.byID[id] = StoreIndex(len(t.list))
	t.list = append(t.list, Store{Store: conformance.Store{ID: id, Live: true}})
	return t.byID[id], nil
}
