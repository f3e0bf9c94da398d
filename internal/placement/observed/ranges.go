package observed

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/plumbline-db/plumbline/conformance"
)

// MaxReplicas is the most replicas that one range may have.
const MaxReplicas = 255

// A Replica is one copy of a range.
type Replica struct {
	Store   StoreIndex
	Role    conformance.Role
	Lagging bool
}

// Ranges are a system's ranges in key order, as columns. A range is addressed by its position.
type Ranges struct {
	ids []int64
	// keys holds each range's start, then its end. shown holds the same as text; it is keys itself if all are printable.
	keys, shown stringBlock
	replicas    []Replica
	// entries has one more element than there are ranges.
	entries []rangeEntry
	byID    idIndex
	// idOrder is the positions by rising id. It is made when a query first asks for a span of ids.
	idOrder     []int32
	idOrderOnce sync.Once
}

type rangeEntry struct {
	firstReplica uint32
	minVoters    uint16
	// lease is 1 + the leaseholder's position among the range's replicas, or 0.
	lease uint8
}

// Len is the number of ranges.
func (r *Ranges) Len() int { return len(r.ids) }

// ID returns the id that the system gave a range.
func (r *Ranges) ID(i int) int64 { return r.ids[i] }

// Find returns the position of the range with an id.
func (r *Ranges) Find(id int64) (int, bool) { return r.byID.find(id) }

// Between returns the positions of the ranges whose ids are from least to most. They must not be changed.
func (r *Ranges) Between(least, most int64) []int32 {
	r.idOrderOnce.Do(func() {
		r.idOrder = make([]int32, len(r.ids))
		for i := range r.idOrder {
			r.idOrder[i] = int32(i)
		}
		slices.SortFunc(r.idOrder, func(a, b int32) int { return cmp.Compare(r.ids[a], r.ids[b]) })
	})
	found := r.idOrder[sort.Search(len(r.idOrder), func(i int) bool { return r.ids[r.idOrder[i]] >= least }):]
	return found[:sort.Search(len(found), func(i int) bool { return r.ids[found[i]] > most })]
}

// Span returns a range's keys.
func (r *Ranges) Span(i int) Span { return Span{Start: r.keys.at(2 * i), End: r.keys.at(2*i + 1)} }

// StartText returns a range's start as FormatKey does, without allocating.
func (r *Ranges) StartText(i int) string { return r.shown.at(2 * i) }

// EndText returns a range's end as FormatKey does, without allocating.
func (r *Ranges) EndText(i int) string { return r.shown.at(2*i + 1) }

// Replicas returns a range's replicas, which must not be changed.
func (r *Ranges) Replicas(i int) []Replica {
	return r.replicas[r.entries[i].firstReplica:r.entries[i+1].firstReplica]
}

// Leaseholder returns the replica that holds a range's lease, if that is known.
func (r *Ranges) Leaseholder(i int) (Replica, bool) {
	e := r.entries[i]
	if e.lease == 0 {
		return Replica{}, false
	}
	return r.replicas[e.firstReplica+uint32(e.lease)-1], true
}

// MinVoters is how many healthy voters a write needs, where the rule is not a majority.
func (r *Ranges) MinVoters(i int) int { return int(r.entries[i].minVoters) }

func packRanges(list []conformance.Range, stores *storeTable) (*Ranges, error) {
	order := keyOrder(list)
	place := func(i int) string { return fmt.Sprintf("ranges[%d] (id %d)", order[i], list[order[i]].ID) }
	copies, allPrintable := 0, true
	for i := range list {
		copies += len(list[i].Replicas)
		allPrintable = allPrintable && printable(list[i].Start) && printable(list[i].End)
	}
	r := &Ranges{ids: make([]int64, len(list)), replicas: make([]Replica, 0, copies), entries: make([]rangeEntry, len(list)+1)}
	r.keys = newStringBlock(2*len(list), func(i int) string {
		if i%2 == 0 {
			return list[order[i/2]].Start
		}
		return list[order[i/2]].End
	})
	r.shown = r.keys
	if !allPrintable {
		r.shown = newStringBlock(2*len(list), func(i int) string { return FormatKey(r.keys.at(i)) })
	}
	for i, from := range order {
		span := r.Span(i)
		if err := cmp.Or(span.check(), r.pack(i, &list[from], stores)); err != nil {
			return nil, fmt.Errorf("%s: %w", place(i), err)
		}
		if i > 0 && !r.Span(i-1).EndsBy(span.Start) {
			return nil, fmt.Errorf("%s, with keys %s, overlaps %s, with keys %s", place(i), span, place(i-1), r.Span(i-1))
		}
	}
	r.byID = newIDIndex(r.ids)
	for i, id := range r.ids {
		if other, taken := r.byID.add(id, i); taken {
			return nil, fmt.Errorf("%s has the same id as ranges[%d]", place(i), order[other])
		}
	}
	return r, nil
}

// keyOrder returns list's positions sorted by start key.
func keyOrder(list []conformance.Range) []int32 {
	order := make([]int32, len(list))
	for i := range order {
		order[i] = int32(i)
	}
	byStart := func(a, b int32) int { return cmp.Compare(list[a].Start, list[b].Start) }
	if !slices.IsSortedFunc(order, byStart) {
		slices.SortFunc(order, func(a, b int32) int { return cmp.Or(byStart(a, b), cmp.Compare(a, b)) })
	}
	return order
}

func (r *Ranges) pack(i int, from *conformance.Range, stores *storeTable) error {
	if len(from.Replicas) > MaxReplicas {
		return fmt.Errorf("it has more than %d replicas", MaxReplicas)
	}
	entry := &r.entries[i]
	r.ids[i], entry.minVoters = from.ID, uint16(min(max(from.MinVoters, 0), math.MaxUint16))
	for n, replica := range from.Replicas {
		store, err := stores.index(replica.Store)
		switch {
		case err != nil:
			return err
		case replica.Role > conformance.Outgoing:
			return fmt.Errorf("the replica on store %d has the unknown role %d", replica.Store, replica.Role)
		case slices.ContainsFunc(r.replicas[entry.firstReplica:], func(r Replica) bool { return r.Store == store }):
			return fmt.Errorf("it lists store %d twice", replica.Store)
		case replica.Leaseholder && entry.lease != 0:
			return errors.New("it has two leaseholders")
		case replica.Leaseholder:
			entry.lease = uint8(n + 1)
		}
		stores.list[store].Replicas++
		r.replicas = append(r.replicas, Replica{Store: store, Role: replica.Role, Lagging: replica.Lagging})
	}
	r.entries[i+1].firstReplica = uint32(len(r.replicas))
	return nil
}
