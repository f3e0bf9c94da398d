package catalog

import (
	"sync"
	"sync/atomic"
)

// A version is one state of one collection, shared by snapshots until the collection changes. go-memdb's trees are cheap
// to change and slow to read, so a version that is read much gets a slice to scan and maps to look in.
type version struct {
	size int

	once sync.Once
	rows any // []*T, made at the first scan

	lookups atomic.Int64
	maps    atomic.Value // *recordMaps[T]
}

type recordMaps[T any] struct {
	byKey   map[string]*T
	byIndex map[string]map[string][]*T
}

// mapsFor counts a lookup, and returns nil until a snapshot's version has had so many that they cost as much as its maps.
func (c *Collection[T]) mapsFor(r Reader) *recordMaps[T] {
	s, isSnapshot := r.(*Snapshot)
	if !isSnapshot {
		return nil
	}
	v := s.versions[c.name]
	made, _ := v.maps.Load().(*recordMaps[T])
	if made == nil && v.lookups.Add(1) == int64(16+v.size/4) {
		made = c.makeMaps(c.All(s))
		v.maps.Store(made)
	}
	return made
}

func (c *Collection[T]) makeMaps(records []*T) *recordMaps[T] {
	m := &recordMaps[T]{byKey: make(map[string]*T, len(records)), byIndex: map[string]map[string][]*T{}}
	for _, record := range records {
		m.byKey[c.key(record)] = record
	}
	for _, index := range c.indexes {
		byValue := map[string][]*T{}
		for _, record := range records {
			for _, value := range index.Values(record) {
				if found := byValue[value]; len(found) == 0 || found[len(found)-1] != record { // a record may repeat a value
					byValue[value] = append(found, record)
				}
			}
		}
		m.byIndex[index.Name] = byValue
	}
	return m
}
