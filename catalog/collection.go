package catalog

import (
	"slices"
	"strings"

	"github.com/hashicorp/go-memdb"
)

// A Collection declares a set of records with unique keys; it holds no state itself. Nobody may change a record once
// it has been given to Put: copy it, change the copy, and put that. Using a Collection that the Catalog was not opened
// with panics.
type Collection[T any] struct {
	name    string
	durable bool
	key     func(*T) string
	indexes []Index[T]
}

// An Index finds records by other values than their keys. A record may have any number of values, and share them.
type Index[T any] struct {
	Name   string
	Values func(*T) []string
}

// Declared is a Collection of any record type.
type Declared interface {
	Name() string
	Durable() bool
	// Export calls each with the key and the stored form of every record, in key order. A record that holds a secret
	// has the method Redacted() *T, whose result stands in for it.
	Export(r Reader, each func(key string, value []byte) error) error

	schema() *memdb.TableSchema
	decode(Store) (insert func(*Txn), err error)
}

// Durable declares a collection that is stored, as JSON. Its name and its records' form belong to the catalog format.
func Durable[T any](name string, key func(*T) string, indexes ...Index[T]) *Collection[T] {
	return &Collection[T]{name: name, durable: true, key: key, indexes: indexes}
}

// Volatile declares a collection that is empty at each start.
func Volatile[T any](name string, key func(*T) string, indexes ...Index[T]) *Collection[T] {
	return &Collection[T]{name: name, key: key, indexes: indexes}
}

// KeySeparator joins the parts of a key. It sorts before every other byte.
const KeySeparator = "\x00"

// Key makes one key of several parts, of which only the last may contain KeySeparator.
func Key(parts ...string) string { return strings.Join(parts, KeySeparator) }

// Name returns the collection's name.
func (c *Collection[T]) Name() string { return c.name }

// Durable reports whether the collection is stored.
func (c *Collection[T]) Durable() bool { return c.durable }

// Get returns the record with that key, or nil.
func (c *Collection[T]) Get(r Reader, key string) *T {
	if m := c.mapsFor(r); m != nil {
		return m.byKey[key]
	}
	// To read an index that it has written, go-memdb freezes it, and the next write copies its whole path again.
	if tx, isTxn := r.(*Txn); isTxn {
		if record, written := c.changesIn(tx).latest(key); written {
			return record
		}
		r = tx.before
	}
	record, _ := must(r.read().First(c.name, keyIndex, key)).(*T)
	return record
}

// All returns every record, in key order. The caller must not change the slice.
func (c *Collection[T]) All(r Reader) []*T {
	s, isSnapshot := r.(*Snapshot)
	if tx, isTxn := r.(*Txn); isTxn && !tx.Touched(c) {
		s, isSnapshot = tx.before, true
	}
	if !isSnapshot {
		return c.collect(r, keyIndex+"_prefix", "")
	}
	v := s.versions[c.name]
	v.once.Do(func() { v.rows = c.collect(s, keyIndex+"_prefix", "") })
	return v.rows.([]*T)
}

// Under returns the records whose keys have these leading parts and more, in key order.
func (c *Collection[T]) Under(r Reader, parts ...string) []*T {
	return c.collect(r, keyIndex+"_prefix", Key(parts...)+KeySeparator)
}

// By returns the records that have value in the named index, in key order.
func (c *Collection[T]) By(r Reader, index, value string) []*T {
	if m := c.mapsFor(r); m != nil {
		return slices.Clone(m.byIndex[index][value])
	}
	return c.collect(r, index, value)
}

func (c *Collection[T]) collect(r Reader, index, value string) (records []*T) {
	found := must(r.read().Get(c.name, index, value))
	for record := found.Next(); record != nil; record = found.Next() {
		records = append(records, record.(*T))
	}
	return slices.Clip(records)
}

// Put inserts a record, or replaces the one with its key.
func (c *Collection[T]) Put(tx *Txn, record *T) {
	key := c.key(record)
	c.note(tx, Change[T]{key, c.Get(tx, key), record})
	check(tx.txn.Insert(c.name, record))
}

// Delete removes the record with that key, if there is one.
func (c *Collection[T]) Delete(tx *Txn, key string) {
	if record := c.Get(tx, key); record != nil {
		c.note(tx, Change[T]{key, record, nil})
		check(tx.txn.Delete(c.name, record))
	}
}

// DeleteUnder removes the records that Under returns.
func (c *Collection[T]) DeleteUnder(tx *Txn, parts ...string) {
	for _, record := range c.Under(tx, parts...) {
		c.Delete(tx, c.key(record))
	}
}

// Changes returns the net change to each key that the transaction has written so far.
func (c *Collection[T]) Changes(tx *Txn) []Change[T] {
	changes := c.changesIn(tx)
	if changes == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(changes.list), func(c Change[T]) bool { return c.Before == c.After })
}

// changesIn returns nil if the transaction has not written to the collection.
func (c *Collection[T]) changesIn(tx *Txn) *changesOf[T] {
	changes, _ := tx.changes[c.name].(*changesOf[T])
	return changes
}

func (c *Collection[T]) note(tx *Txn, change Change[T]) {
	if tx.changes[c.name] == nil {
		tx.changes[c.name] = &changesOf[T]{byKey: map[string]int{}}
	}
	c.changesIn(tx).add(change)
}

// Export implements Declared.
func (c *Collection[T]) Export(r Reader, each func(key string, value []byte) error) error {
	for _, record := range c.All(r) {
		key := c.key(record)
		if secret, is := any(record).(interface{ Redacted() *T }); is {
			record = secret.Redacted()
		}
		value, err := encode(record)
		if err == nil {
			err = each(key, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// check panics on what go-memdb reports, which is always a mistake in a declaration.
func check(err error) {
	if err != nil {
		panic("catalog: " + err.Error())
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
