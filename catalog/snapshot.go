package catalog

import "github.com/hashicorp/go-memdb"

// A Reader is a Snapshot or a Txn.
type Reader interface {
	read() *memdb.Txn
}

// A Snapshot is the whole state at one commit. It is safe for concurrent use, and needs no closing.
type Snapshot struct {
	txn         *memdb.Txn
	versions    map[string]*version
	collections []Declared
}

func (s *Snapshot) read() *memdb.Txn { return s.txn }

// Same reports whether none of the collections was written to between two snapshots.
func (s *Snapshot) Same(other *Snapshot, collections ...Declared) bool {
	for _, c := range collections {
		if other == nil || s.versions[c.Name()] != other.versions[c.Name()] {
			return false
		}
	}
	return true
}

// Collections lists what the catalog holds.
func (s *Snapshot) Collections() []Declared { return s.collections }
