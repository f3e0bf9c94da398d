package drift

import (
	"errors"
	"slices"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/drift/ledger"
	"github.com/plumbline-db/plumbline/internal/drift/schedule"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/sources"
)

// An edit is a source's next definition. Every statement that creates or changes one comes down to this.
type edit struct {
	old, source *ledger.Source // old is nil for a new source
	unvalidated bool
	// adopt are tables to take into the baseline, and unwatch tables to take out.
	adopt, unwatch []sources.TableName
	selects        func(sources.TableName) bool // the checker's, if it is selective
}

// A selective checker watches the tables that its options pick, as Kafka's does. Selects works after Close too.
type selective interface {
	Selects(sources.TableName) bool
}

// A sighting is what an upstream answered while a statement was being validated.
type sighting struct {
	schema sources.Schema
	began  time.Time
}

var errChangedMeanwhile = errors.New("the source changed while its upstream was being asked")

// define asks the upstream outside any transaction, and then commits everything or nothing. If the source changed in
// between, it starts again. plan returns nil when there is nothing to do.
func (f *feature) define(c *command.Context, plan func(catalog.Reader) (*edit, error)) error {
	for c.Err() == nil {
		snapshot := c.Catalog.Snapshot()
		e, err := plan(snapshot)
		if e == nil || e.old != nil && e.old.SameDefinition(e.source) && len(e.adopt)+len(e.unwatch) == 0 {
			return err
		}
		e.source.Uses = e.source.Dependencies()
		seen, err := f.vet(c, snapshot, e)
		if err != nil {
			return err
		}
		err = c.Catalog.Update(func(tx *catalog.Txn) error {
			if ledger.Sources.Find(tx, e.source.Name) != e.old || seen != nil && e.baseline(tx) != e.baseline(snapshot) {
				return errChangedMeanwhile
			}
			return e.commit(c, tx, seen)
		})
		if !errors.Is(err, errChangedMeanwhile) {
			return err
		}
	}
	return c.Err()
}

func (e *edit) baseline(r catalog.Reader) *sources.Schema {
	if e.old == nil {
		return nil
	}
	return ledger.Views.Get(r, e.old.ID).Baseline()
}

// vet rejects a definition that cannot be right. It returns a sighting if it had reason to ask the upstream.
func (f *feature) vet(c *command.Context, snapshot *catalog.Snapshot, e *edit) (*sighting, error) {
	checker, err := f.upstreams.Open(snapshot, e.source)
	if err != nil {
		return nil, err
	}
	defer schedule.Close(checker)
	if s, is := checker.(selective); is {
		e.selects = s.Selects
	}
	claims, grows := e.claims()
	if e.unvalidated || c.Offline || !grows {
		return nil, nil
	}
	timeout := f.clusters.Cluster(snapshot, e.source.ClusterID).Timeout
	baseline := e.baseline(snapshot)
	if baseline != nil {
		// With a baseline a checker takes what is missing for a change, so what is new is first asked for without.
		if err := f.vetClaims(c, snapshot, e.source, claims, timeout); err != nil {
			return nil, err
		}
	}
	seen := &sighting{began: ledger.Now()}
	if seen.schema, err = schedule.Fetch(c, checker, baseline, timeout); err != nil {
		return nil, err
	}
	return seen, ledger.RequireNamed(claims, seen.schema)
}

func (f *feature) vetClaims(c *command.Context, r catalog.Reader, source *ledger.Source, claims sources.Scope, timeout time.Duration) error {
	trial := *source
	trial.Scope = claims
	checker, err := f.upstreams.Open(r, &trial)
	if err != nil {
		return err
	}
	defer schedule.Close(checker)
	_, err = schedule.Fetch(c, checker, nil, timeout)
	return err
}

// claims returns the names that the edit brings in, which must exist, and whether it may watch more than before.
func (e *edit) claims() (claims sources.Scope, grows bool) {
	scope := e.source.Scope
	if e.old == nil || !e.old.SameUpstream(e.source) {
		return scope, true
	}
	old := e.old.Scope
	claims = sources.Scope{
		Namespaces: without(scope.Namespaces, old.Namespaces), Tables: append(without(scope.Tables, old.Tables), e.adopt...),
		ExcludeColumns: without(scope.ExcludeColumns, old.ExcludeColumns),
	}
	return claims, scope.All && !old.All || len(claims.Namespaces)+len(claims.Tables)+len(claims.ExcludeColumns) > 0 ||
		len(without(old.ExcludeTables, scope.ExcludeTables))+len(without(old.ExcludeColumns, scope.ExcludeColumns)) > 0
}

func without[T comparable](list, unwanted []T) []T {
	set := make(map[T]bool, len(unwanted))
	for _, item := range unwanted {
		set[item] = true
	}
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return set[item] })
}

func (e *edit) commit(c *command.Context, tx *catalog.Txn, seen *sighting) error {
	ledger.Sources.Store(tx, e.source, e.old)
	if e.old != nil {
		ledger.Redefine(tx, ledger.Redefinition{Old: e.old, Source: e.source, Unwatch: e.unwatch, Selects: e.selects}, c.Role)
	}
	if seen == nil {
		return nil
	}
	if err := ledger.Observe(tx, e.source, seen.schema); err != nil {
		return err
	}
	ledger.Adopt(tx, e.source, e.adopt, c.Role)
	ledger.MarkChecked(tx, e.source, seen.began)
	ledger.SaveCheckedAt(tx, e.source.ID)
	if e.old == nil && len(e.source.Scope.Narrow(seen.schema, nil).Tables) == 0 {
		c.Notice(sqlerr.New(sqlerr.Warning, `source "%s" has nothing to watch yet`, e.source.Name).
			WithHint("What appears within its scope will be reported as table_added."))
	}
	return nil
}
