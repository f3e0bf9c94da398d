// Package module says what a feature plugs into the server.
package module

import (
	"context"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// A Module is one feature. Every field is optional.
type Module struct {
	// Collections includes those of the Classes. A durable one must be created by a migration.
	Collections []catalog.Declared
	Classes     []objects.Class
	Syntax      []command.Syntax
	Relations   []*plan.Table
	Functions   func(*fn.Registry)
	// Names gives a statement the names of the reg* types. One module has it.
	Names func(*fn.Env) types.Names

	// BeforeCommit ends every transaction, as catalog.Config describes.
	BeforeCommit func(*catalog.Txn) error
	// Events lists the changes of state in a committed transaction. It sees every commit, so it must be quick.
	Events func(*catalog.Txn) []Event
	// Start runs once, before --init and before any client is served. An error stops the server.
	Start func(ctx context.Context, c *catalog.Catalog) error
	// Run is the feature's loop. It returns when ctx has ended and all that it started has stopped.
	Run func(ctx context.Context, c *catalog.Catalog)
}

// An Event is a change that people want to hear of. It becomes a log line and a notification on the channel plumbline.
type Event struct {
	// Kind says what changed, such as "schema_outdated", "source_status", "outlook" or "parameter".
	Kind string
	// Fields name the object, and give its old and new state. They hold no secret.
	Fields map[string]string
}
