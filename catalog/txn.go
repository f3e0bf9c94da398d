package catalog

import (
	"bytes"
	"encoding/json"

	"github.com/hashicorp/go-memdb"
)

// A Txn is a write in progress, and reads its own changes. One goroutine uses it, within the call that gave it.
type Txn struct {
	txn     *memdb.Txn
	before  *Snapshot
	changes map[string]changeSet
	loading bool
}

func (tx *Txn) read() *memdb.Txn { return tx.txn }

// Before returns the state that the transaction started from.
func (tx *Txn) Before() *Snapshot { return tx.before }

// Loading reports whether this is the transaction in which Open reads the Store. Nothing that it writes is stored.
func (tx *Txn) Loading() bool { return tx.loading }

// Touched reports whether the transaction has written to the collection.
func (tx *Txn) Touched(c Declared) bool { return tx.changes[c.Name()] != nil }

// A Change is what a transaction did to one key. Before is nil for an insertion, and After for a deletion.
type Change[T any] struct {
	Key           string
	Before, After *T
}

type changeSet interface {
	writes(collection string) ([]Write, error)
	// growth is how many more records there are afterwards.
	growth() int
}

// changesOf holds one Change per key, in the order first written.
type changesOf[T any] struct {
	list  []Change[T]
	byKey map[string]int
}

func (s *changesOf[T]) add(change Change[T]) {
	if i, seen := s.byKey[change.Key]; seen {
		s.list[i].After = change.After
		return
	}
	s.byKey[change.Key] = len(s.list)
	s.list = append(s.list, change)
}

// latest returns what was last written under a key, which is nil for a deletion. s may be nil.
func (s *changesOf[T]) latest(key string) (record *T, written bool) {
	if s == nil {
		return nil, false
	}
	i, written := s.byKey[key]
	if !written {
		return nil, false
	}
	return s.list[i].After, true
}

func (s *changesOf[T]) growth() (n int) {
	for _, change := range s.list {
		if change.After != nil {
			n++
		}
		if change.Before != nil {
			n--
		}
	}
	return n
}

func (s *changesOf[T]) writes(collection string) ([]Write, error) {
	var writes []Write
	for _, change := range s.list {
		before, err := encode(change.Before)
		if err != nil {
			return nil, err
		}
		after, err := encode(change.After)
		if err != nil {
			return nil, err
		}
		if !bytes.Equal(before, after) {
			writes = append(writes, Write{collection, change.Key, after})
		}
	}
	return writes, nil
}

func encode[T any](record *T) ([]byte, error) {
	if record == nil {
		return nil, nil
	}
	return json.Marshal(record)
}
