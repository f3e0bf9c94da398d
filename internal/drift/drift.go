// Package drift is the feature that answers whether an upstream's schema has moved: the statements and relations of
// sources. Package ledger keeps their records, and package schedule checks them.
package drift

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/connections"
	"github.com/plumbline-db/plumbline/internal/drift/ledger"
	"github.com/plumbline-db/plumbline/internal/drift/schedule"
	"github.com/plumbline-db/plumbline/internal/module"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/sources"
)

type feature struct {
	upstreams schedule.Upstreams
	clusters  schedule.Clusters
	scheduler *schedule.Scheduler
}

// Module returns the feature for one server. It fails if two adapters have one kind.
func Module(dialing *connections.Service, clusters schedule.Clusters, adapters []sources.Adapter) (module.Module, error) {
	upstreams := schedule.Upstreams{Adapters: map[string]sources.Adapter{}, Connections: dialing}
	for _, adapter := range adapters {
		if _, taken := upstreams.Adapters[adapter.Kind]; taken {
			return module.Module{}, fmt.Errorf("two adapters have the kind %s", adapter.Kind)
		}
		upstreams.Adapters[adapter.Kind] = adapter
	}
	f := &feature{upstreams, clusters, schedule.New(upstreams, clusters)}
	return module.Module{
		Collections: ledger.Collections,
		Classes: []objects.Class{ledger.Sources.Class(objects.Behavior[ledger.Source]{
			Plural: "SOURCES", List: showSourcesSQL, CreateSQL: f.createSQL,
			Dropped: func(tx *catalog.Txn, source *ledger.Source) error {
				ledger.Forget(tx, source.ID)
				return nil
			},
		})},
		Syntax:       f.syntax(),
		Relations:    f.relations(),
		BeforeCommit: f.derive,
		Events:       events,
		Run:          f.scheduler.Run,
	}, nil
}

func (f *feature) derive(tx *catalog.Txn) error {
	paceOf := schedule.Paces(f.clusters, tx)
	moved := slices.ContainsFunc(f.clusters.Watched(), tx.Touched)
	ledger.Derive(tx, moved, func(source *ledger.Source) string { return paceOf(source).Replica.ID })
	return nil
}

func events(tx *catalog.Txn) (all []module.Event) {
	for _, change := range ledger.Views.Changes(tx) {
		old, now := change.Before, change.After
		if old == nil || now == nil {
			continue
		}
		if !slices.EqualFunc(changesOf(old), changesOf(now), func(a, b ledger.Listed) bool { return a.Change == b.Change }) {
			all = append(all, module.Event{Kind: "schema_outdated", Fields: map[string]string{
				"id": now.ID, "source": now.Name,
				"old": strconv.FormatBool(len(changesOf(old)) > 0), "new": strconv.FormatBool(len(changesOf(now)) > 0),
				"changes": strconv.Itoa(len(changesOf(now))), "severity": string(now.Schemas.Worst()),
			}})
		}
		if !old.Status.SameAs(now.Status.Health) {
			all = append(all, module.Event{Kind: "source_status", Fields: map[string]string{
				"id": now.ID, "source": now.Name,
				"old": old.Status.Status(), "new": now.Status.Status(), "error": now.Status.Problem().Message,
			}})
		}
	}
	return all
}

func changesOf(view *ledger.View) []ledger.Listed {
	if view.Schemas == nil {
		return nil
	}
	return view.Schemas.Changes
}

// Baselines returns, by name, the baseline of every source that has one. Their JSON is stably ordered.
func Baselines(r catalog.Reader) map[string]sources.Schema {
	baselines := map[string]sources.Schema{}
	for _, view := range ledger.Views.All(r) {
		if baseline := view.Baseline(); baseline != nil {
			baselines[view.Name] = *baseline
		}
	}
	return baselines
}

// ImportBaseline replaces a source's baseline with one from Baselines. The next check compares the upstream with it.
func ImportBaseline(tx *catalog.Txn, name string, baseline sources.Schema, role string) error {
	source, err := ledger.Sources.Named(tx, name)
	if err == nil {
		ledger.SetBaseline(tx, source, baseline, role)
	}
	return err
}
