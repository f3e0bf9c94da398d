// Package conformance is the contract between Plumbline and the systems whose placement it judges.
//
// A [Provider] describes one system at one moment as an [Observation]: its stores, its ranges and their replicas, the
// schema objects that own the keys, and the zones that it is configured with. Plumbline does the judging. A [Kind]
// gives a provider its place in CREATE TOPOLOGY.
package conformance

import (
	"context"
	"io/fs"
	"time"

	"github.com/plumbline-db/plumbline/sources"
)

// A Provider observes one kind of system.
type Provider interface {
	// Observe describes the whole system, or fails: a partial answer would be judged as if it were complete. It changes
	// nothing upstream, and returns soon after ctx ends. It is called concurrently for different topologies. The error
	// is shown to users, so it names the cause and holds no secret.
	Observe(ctx context.Context, target Target) (*Observation, error)
}

// A Kind is one form of CREATE TOPOLOGY.
type Kind struct {
	// Name is the word after FROM, in upper case: "KAFKA".
	Name string
	// Connector is the [sources.Connector.Kind] of the connection that the statement names. When it is empty the
	// statement names a file instead, and the topology is observed again whenever that file changes.
	Connector string
	// Options are the only ones that the statement accepts after the connection or the file.
	Options []sources.Option
	// Check rejects options that cannot be right, without using the network. It may be nil.
	Check func(sources.Values) error
	// Interval is how often to observe where the statement does not say. Zero means every ten seconds.
	Interval time.Duration
	Provider Provider
}

// A Target is the system that one topology points at.
type Target struct {
	// Connection is set for a kind that has a Connector.
	Connection sources.Connection
	// Path names a file in Files, for a kind that has no Connector.
	Path  string
	Files fs.FS
	// Options are those of CREATE TOPOLOGY.
	Options sources.Values
	// Known are the stores of the last observation that succeeded, before a restart too. They let a provider describe
	// a dead store that the system no longer mentions. They must not be changed.
	Known []Store
}
