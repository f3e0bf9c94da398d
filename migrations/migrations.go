// Package migrations numbers the formats of the durable catalog, and takes a catalog from any of them to the latest.
//
// A format is a set of collections and the JSON shape of their records. A released step never changes, and uses
// nothing of the server's record types, which move on: it writes its JSON itself.
package migrations

import "fmt"

// Tx is the one transaction in which a catalog is migrated. It is a struct so that a later step can ask for more.
type Tx struct {
	// Create adds an empty collection.
	Create func(collection string) error
	// Put sets a record.
	Put func(collection, key string, value []byte) error
}

// steps[n] takes format n to n+1. Format 0 is the empty store.
var steps = []func(Tx) error{createCatalog, addScopedParameters}

// Latest returns the format that this build writes.
func Latest() int { return len(steps) }

// Apply takes a catalog from one format to a later one.
func Apply(tx Tx, from, to int) error {
	if from < 0 || from > to || to > Latest() {
		return fmt.Errorf("no migration leads from catalog format %d to %d", from, to)
	}
	for version := from; version < to; version++ {
		if err := steps[version](tx); err != nil {
			return fmt.Errorf("migrating to catalog format %d: %w", version+1, err)
		}
	}
	return nil
}

func create(tx Tx, collections ...string) error {
	for _, collection := range collections {
		if err := tx.Create(collection); err != nil {
			return fmt.Errorf("creating %s: %w", collection, err)
		}
	}
	return nil
}
