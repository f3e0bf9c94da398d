// Package ledger keeps topologies in the catalog: what users declared, the latest report, and what must outlive it.
package ledger

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/objects"
)

// A Topology is the definition of an observed system.
type Topology struct {
	objects.Header
	Kind string `json:"kind"`
	// Exactly one of ConnectionID and Path is set.
	ConnectionID string          `json:"connection_id,omitempty"`
	Path         string          `json:"path,omitempty"`
	Options      command.Options `json:"options,omitempty"`
	With         command.Options `json:"with,omitempty"`
}

// SameSystem reports whether two definitions point at the same system.
func (t *Topology) SameSystem(other *Topology) bool {
	return t.Kind == other.Kind && t.ConnectionID == other.ConnectionID && t.Path == other.Path
}

// SameDefinition ignores ids and names.
func (t *Topology) SameDefinition(other *Topology) bool {
	same := func(a, b command.Value) bool { return slices.Equal(a.Values, b.Values) && a.Secret == b.Secret }
	return t.SameSystem(other) && maps.EqualFunc(t.Options, other.Options, same) && maps.EqualFunc(t.With, other.With, same)
}

// A Name is the stored form of a conformance.Name, to which it converts.
type Name struct {
	Tenant    string `json:"tenant,omitempty"`
	Database  string `json:"database,omitempty"`
	Schema    string `json:"schema,omitempty"`
	Table     string `json:"table,omitempty"`
	Index     string `json:"index,omitempty"`
	Partition string `json:"partition,omitempty"`
}

// Key is the key of a topology's record about the name.
func (n Name) Key(topologyID string) string {
	return catalog.Key(topologyID, n.Tenant, n.Database, n.Schema, n.Table, n.Index, n.Partition)
}

// A Zone is one that was declared here.
type Zone struct {
	TopologyID string               `json:"topology_id"`
	Name       Name                 `json:"name"`
	Settings   conformance.Settings `json:"settings"`
	// Pending marks a name that is as it was typed, because there was no observation to complete it from.
	Pending bool `json:"pending,omitempty"`
}

// Key is the record's key in Zones.
func (z *Zone) Key() string {
	if z.Pending {
		return catalog.Key(z.Name.Key(z.TopologyID), "pending")
	}
	return z.Name.Key(z.TopologyID)
}

// TenantBounds are bounds that were declared here.
type TenantBounds struct {
	TopologyID string               `json:"topology_id"`
	Tenant     string               `json:"tenant"`
	Settings   conformance.Settings `json:"settings"`
}

// A State is how observing a topology has gone.
type State struct {
	TopologyID string `json:"topology_id"`
	// Stores are those of the last observation.
	Stores []Store `json:"stores,omitempty"`
	// SucceededAt is when the last observation that succeeded was made.
	SucceededAt time.Time `json:"succeeded_at,omitzero"`
	// Error and Hint are why the last attempt failed, if it did. Gap is then the number of the open gap in the history.
	Error        string    `json:"error,omitempty"`
	Hint         string    `json:"hint,omitempty"`
	FailingSince time.Time `json:"failing_since,omitzero"`
	Gap          int64     `json:"gap,omitempty"`
	// LastReport numbers the latest report. The history has the entries after ExpiredEntry, up to LastEntry.
	LastReport   int64 `json:"last_report"`
	ExpiredEntry int64 `json:"expired_entry"`
	LastEntry    int64 `json:"last_entry"`
}

// A Store is the stored form of a conformance.Store.
type Store struct {
	ID         int64    `json:"id"`
	Node       int64    `json:"node"`
	Name       string   `json:"name,omitempty"`
	Locality   []Tier   `json:"locality,omitempty"`
	Attributes []string `json:"attrs,omitempty"`
	Live       bool     `json:"live"`
	Leaving    bool     `json:"leaving,omitempty"`
}

// A Tier is the stored form of a conformance.Tier.
type Tier struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// The collections. All but Topologies have keys that start with a topology's id.
var (
	Topologies = objects.NewKind[Topology]("topology", "topologies")
	Zones      = catalog.Durable("topology_zones", (*Zone).Key)
	Bounds     = catalog.Durable("topology_bounds", func(b *TenantBounds) string { return catalog.Key(b.TopologyID, b.Tenant) })
	States     = catalog.Durable("topology_states", func(s *State) string { return s.TopologyID })
	Summaries  = catalog.Durable("conformance_reports", func(s *Summary) string { return numbered(s.TopologyID, s.ReportID) })
	Offenders  = catalog.Durable("conformance_offenders", func(o *Offender) string { return o.Name.Key(o.TopologyID) })
	History    = catalog.Durable("conformance_history", func(e *Entry) string { return numbered(e.TopologyID, e.Number) })
	Editions   = catalog.Volatile("conformance_editions", func(e *Edition) string { return e.TopologyID })

	Collections = []catalog.Declared{Topologies, Zones, Bounds, States, Summaries, Offenders, History, Editions}
)

func numbered(topologyID string, n int64) string {
	return catalog.Key(topologyID, fmt.Sprintf("%016d", n))
}

// StateOf returns a copy of a topology's state, which is blank before the first attempt.
func StateOf(r catalog.Reader, topologyID string) State {
	if state := States.Get(r, topologyID); state != nil {
		return *state
	}
	return State{TopologyID: topologyID}
}

// KnownStores returns the stores of the last observation.
func (s *State) KnownStores() []conformance.Store {
	stores := make([]conformance.Store, len(s.Stores))
	for i, store := range s.Stores {
		stores[i] = conformance.Store{ID: store.ID, Node: store.Node, Name: store.Name, Attributes: store.Attributes, Live: store.Live, Leaving: store.Leaving}
		for _, tier := range store.Locality {
			stores[i].Locality = append(stores[i].Locality, conformance.Tier(tier))
		}
	}
	return stores
}

func (s *State) remember(stores []conformance.Store) {
	s.Stores = make([]Store, len(stores))
	for i, store := range stores {
		s.Stores[i] = Store{ID: store.ID, Node: store.Node, Name: store.Name, Attributes: store.Attributes, Live: store.Live, Leaving: store.Leaving}
		for _, tier := range store.Locality {
			s.Stores[i].Locality = append(s.Stores[i].Locality, Tier(tier))
		}
	}
}

// Forget deletes all that belongs to a topology.
func Forget(tx *catalog.Txn, t *Topology) error {
	Zones.DeleteUnder(tx, t.ID)
	Bounds.DeleteUnder(tx, t.ID)
	Summaries.DeleteUnder(tx, t.ID)
	Offenders.DeleteUnder(tx, t.ID)
	History.DeleteUnder(tx, t.ID)
	States.Delete(tx, t.ID)
	Editions.Delete(tx, t.ID)
	return nil
}

// Disown withdraws what was observed of a topology that now points at another system.
func Disown(tx *catalog.Txn, topologyID string) {
	state := StateOf(tx, topologyID)
	state.Stores = nil
	States.Put(tx, &state)
	Editions.Delete(tx, topologyID)
}

// Renamed keeps the name in the topology's edition current.
func Renamed(tx *catalog.Txn, _, renamed *Topology) error {
	if old := Editions.Get(tx, renamed.ID); old != nil {
		edition := *old
		edition.Topology = renamed.Name
		Editions.Put(tx, &edition)
	}
	return nil
}
