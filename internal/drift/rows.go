package drift

import (
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/drift/ledger"
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/sources"
)

// An entity is a source or a subsource, as a row of the relations that have one for each.
type entity struct {
	snapshot *catalog.Snapshot
	view     *ledger.View
	table    *ledger.Table    // nil for a source
	progress *ledger.Progress // nil until there is any, and in relations that do not read it
}

func (e entity) id() string {
	if e.table != nil {
		return e.table.ID
	}
	return e.view.ID
}

func (e entity) name() string {
	if e.table != nil {
		return e.view.SubsourceName(e.table.Name)
	}
	return e.view.Name
}

func (e entity) kind() string {
	if e.table != nil {
		return "subsource"
	}
	return e.view.Type
}

func (e entity) counters() ledger.Counters {
	switch {
	case e.progress == nil:
		return ledger.Counters{}
	case e.table != nil:
		return e.progress.ByTable[e.table.Name]
	}
	return e.progress.Total
}

func (e entity) checkedAt() time.Time {
	if e.progress != nil && !e.progress.CheckedAt.IsZero() {
		return e.progress.CheckedAt
	}
	return e.view.Status.CheckedAt
}

const blockRows = 256

// inBlocks makes Rows of a function that lists them one at a time, so that none of the relations is built whole.
func inBlocks[T any](list func(s *catalog.Snapshot, add func(T) bool)) relation.Rows[T] {
	return func(env *fn.Env, yield func([]T) error) (err error) {
		block := make([]T, 0, blockRows)
		list(relation.Snapshot(env), func(row T) bool {
			if err != nil {
				return false
			}
			if block = append(block, row); len(block) == blockRows {
				err, block = yield(block), block[:0]
			}
			return err == nil
		})
		if err != nil {
			return err
		}
		return yield(block)
	}
}

// entityTable declares a relation with a row for each source and subsource, and an index on their ids.
func entityTable(name, doc string, withProgress bool, columns ...relation.Column[entity]) relation.Table[entity] {
	byID := relation.ByText("id", func(s *catalog.Snapshot, id string) []entity {
		view, table := ledger.Find(s, id)
		if view == nil {
			return nil
		}
		found := entity{snapshot: s, view: view, table: table}
		if withProgress {
			found.progress = ledger.Progresses.Get(s, view.ID)
		}
		return []entity{found}
	})
	byID.Unique = true
	return relation.Table[entity]{
		Name: name, Doc: doc, Columns: columns, Indexes: []relation.Index[entity]{byID}, Count: countEntities,
		Rows: inBlocks(func(s *catalog.Snapshot, add func(entity) bool) { listEntities(s, withProgress, add) }),
	}
}

func listEntities(s *catalog.Snapshot, withProgress bool, add func(entity) bool) {
	var progresses []*ledger.Progress // in the same order as the views, and of no other sources
	if withProgress {
		progresses = ledger.Progresses.All(s)
	}
	for _, view := range ledger.Views.All(s) {
		row := entity{snapshot: s, view: view}
		if len(progresses) > 0 && progresses[0].SourceID == view.ID {
			row.progress, progresses = progresses[0], progresses[1:]
		}
		if !add(row) {
			return
		}
		for _, row.table = range view.Subsources() {
			add(row)
		}
	}
}

func countEntities(env *fn.Env) int {
	return estimate(env, func(view *ledger.View) int { return 1 + len(view.Subsources()) })
}

// estimate sums a count over the sources, from a sample where there are many.
func estimate(env *fn.Env, count func(*ledger.View) int) int {
	const sample = 128
	views := ledger.Views.All(relation.Snapshot(env))
	step, sum := 1+len(views)/sample, 0
	for i := 0; i < len(views); i += step {
		sum += count(views[i]) * step
	}
	return sum
}

// A watched is a table or a topic of a baseline.
type watched struct {
	view *ledger.View
	*ledger.Table
}

// id is the subsource's, or the source's if it consists of this table alone.
func (w watched) id() string {
	if w.ID == "" {
		return w.view.ID
	}
	return w.ID
}

// listWatched lists the tables of the sources of one kind, or of all if kind is empty.
func listWatched(s *catalog.Snapshot, kind string, add func(watched) bool) {
	for _, view := range ledger.Views.All(s) {
		if view.Schemas == nil || kind != "" && view.Type != kind {
			continue
		}
		for _, table := range view.Schemas.Tables {
			if table.Baseline != nil && !add(watched{view, table}) {
				return
			}
		}
	}
}

// findWatched returns the tables that have that id.
func findWatched(s *catalog.Snapshot, id string) (found []watched) {
	view, table := ledger.Find(s, id)
	if table != nil {
		return []watched{{view, table}}
	}
	if view != nil && view.Schemas != nil {
		for _, table := range view.Schemas.Tables {
			if table.Baseline != nil && table.ID == "" {
				found = append(found, watched{view, table})
			}
		}
	}
	return found
}

func subjectsOf(table *sources.Table) []sources.Subject {
	if table == nil {
		return nil
	}
	return table.Subjects
}
