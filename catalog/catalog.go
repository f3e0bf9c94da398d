// Package catalog keeps Plumbline's state in memory, as typed collections of immutable records.
//
// Writers take turns, and a durable change is in the Store before anyone can see it. Readers take a Snapshot, which
// never changes and never waits.
package catalog

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/go-memdb"
)

// A Store keeps the records of durable collections.
type Store interface {
	// Load calls each for every record of a collection. value is valid during the call.
	Load(collection string, each func(key string, value []byte) error) error
	// Commit applies all of the writes or none, and returns once they would survive a power cut.
	Commit(writes []Write) error
}

// A Write sets one record, or deletes it when Value is nil.
type Write struct {
	Collection, Key string
	Value           []byte
}

// Config says what a Catalog holds.
type Config struct {
	// Store is nil for a Catalog that keeps nothing.
	Store       Store
	Collections []Declared
	// BeforeCommit ends every transaction, and may derive more changes or refuse it. It also sees what Open loads,
	// as insertions, so that derived state has one way of being built.
	BeforeCommit func(*Txn) error
	// AfterCommit sees every transaction that changed something, in order. It may only read, and must be quick.
	AfterCommit func(*Txn)
}

// A Catalog is safe for concurrent use.
type Catalog struct {
	config  Config
	db      *memdb.MemDB
	current atomic.Pointer[Snapshot]

	writer sync.Mutex

	watching sync.Mutex
	watches  map[chan struct{}][]Declared
}

// Open loads the durable collections.
func Open(config Config) (*Catalog, error) {
	schema := &memdb.DBSchema{Tables: map[string]*memdb.TableSchema{}}
	versions := map[string]*version{}
	for _, collection := range config.Collections {
		name := collection.Name()
		if versions[name] != nil {
			return nil, fmt.Errorf("collection %s is declared twice", name)
		}
		schema.Tables[name], versions[name] = collection.schema(), &version{}
	}
	db, err := memdb.NewMemDB(schema)
	if err != nil {
		return nil, err
	}
	// A copy keeps no account of go-memdb's own watches. Nothing uses them, and a large commit walks whole trees for them.
	db = db.Snapshot()
	c := &Catalog{config: config, db: db, watches: map[chan struct{}][]Declared{}}
	c.current.Store(&Snapshot{txn: db.Txn(false), versions: versions, collections: config.Collections})
	if config.Store == nil {
		return c, nil
	}
	return c, c.load()
}

// Snapshot returns the state after the last commit.
func (c *Catalog) Snapshot() *Snapshot { return c.current.Load() }

// Update runs change as the only writer, and commits unless it fails. It holds up every other writer, so it must not
// use the network. A transaction that leaves the durable records as they were does not touch the Store.
func (c *Catalog) Update(change func(*Txn) error) error {
	c.writer.Lock()
	defer c.writer.Unlock()
	tx := c.begin()
	defer tx.txn.Abort()
	if err := change(tx); err != nil || len(tx.changes) == 0 {
		return err
	}
	if err := c.finish(tx); err != nil {
		return err
	}
	if err := c.persist(tx); err != nil {
		return err
	}
	c.publish(tx)
	if c.config.AfterCommit != nil {
		c.config.AfterCommit(tx)
	}
	return nil
}

func (c *Catalog) begin() *Txn {
	return &Txn{txn: c.db.Txn(true), before: c.Snapshot(), changes: map[string]changeSet{}}
}

func (c *Catalog) finish(tx *Txn) error {
	if c.config.BeforeCommit == nil {
		return nil
	}
	return c.config.BeforeCommit(tx)
}

func (c *Catalog) persist(tx *Txn) error {
	if c.config.Store == nil {
		return nil
	}
	var writes []Write
	for _, collection := range c.config.Collections {
		if changes := tx.changes[collection.Name()]; changes != nil && collection.Durable() {
			more, err := changes.writes(collection.Name())
			if err != nil {
				return fmt.Errorf("encoding a record of %s: %w", collection.Name(), err)
			}
			writes = append(writes, more...)
		}
	}
	if len(writes) == 0 {
		return nil
	}
	return c.config.Store.Commit(writes)
}

func (c *Catalog) publish(tx *Txn) {
	tx.txn.Commit()
	tx.txn = c.db.Txn(false)
	next := &Snapshot{txn: tx.txn, versions: maps.Clone(tx.before.versions), collections: c.config.Collections}
	for name, changes := range tx.changes {
		next.versions[name] = &version{size: tx.before.versions[name].size + changes.growth()}
	}
	c.current.Store(next)

	c.watching.Lock()
	defer c.watching.Unlock()
	for signal, collections := range c.watches {
		if slices.ContainsFunc(collections, tx.Touched) {
			select {
			case signal <- struct{}{}:
			default:
			}
		}
	}
}

// Watch returns a channel that is ready whenever one of the collections has changed since the last receive, until ctx
// ends. Take the Snapshot after receiving.
func (c *Catalog) Watch(ctx context.Context, collections ...Declared) <-chan struct{} {
	signal := make(chan struct{}, 1)
	c.watching.Lock()
	defer c.watching.Unlock()
	c.watches[signal] = collections
	context.AfterFunc(ctx, func() {
		c.watching.Lock()
		defer c.watching.Unlock()
		delete(c.watches, signal)
	})
	return signal
}
