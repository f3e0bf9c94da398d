// Package shared lets all the sources on one connection use one client.
package shared

import (
	"sync"

	"github.com/plumbline-db/plumbline/sources"
)

// Clients holds one client for each revision of each connection, for as long as someone uses it.
// Set Open and Close; it is then safe for concurrent use.
type Clients[C any] struct {
	// Open makes a client without using the network.
	Open  func(sources.Connection) (C, error)
	Close func(C)

	mu      sync.Mutex
	entries map[key]*entry[C]
}

type key struct{ id, revision string }

type entry[C any] struct {
	client C
	users  int
}

// Acquire returns the connection's client, and a function to call when done with it. The last such call closes it.
func (c *Clients[C]) Acquire(connection sources.Connection) (client C, release func(), err error) {
	k := key{connection.ID, connection.Revision}
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[k]
	if e == nil {
		if client, err = c.Open(connection); err != nil {
			return client, nil, err
		}
		if c.entries == nil {
			c.entries = map[key]*entry[C]{}
		}
		e = &entry[C]{client: client}
		c.entries[k] = e
	}
	e.users++
	return e.client, sync.OnceFunc(func() { c.release(k, e) }), nil
}

func (c *Clients[C]) release(k key, e *entry[C]) {
	c.mu.Lock()
	e.users--
	last := e.users == 0
	if last {
		delete(c.entries, k)
	}
	c.mu.Unlock()
	if last {
		c.Close(e.client)
	}
}
