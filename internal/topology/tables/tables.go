// Package tables declares the relations of the schema conformance.
package tables

import (
	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/topology/ledger"
)

// All returns the relations.
func All(d Describer) []*plan.Table {
	return []*plan.Table{
		topologies(d), reports(), history(), objects(), violations(), advice(), boundsViolations(), criticalLocalities(),
		replicaCounts(), warnings(), spanConfigs(), zones(), bounds(), ranges(), stores(),
	}
}

// A row is one element of a list in an edition. Rows are made as a scan goes, so a report costs nothing to expose.
type row struct {
	*ledger.Edition
	i int
}

const blockRows = 1024

// listed declares a relation that has size(edition) rows for each edition.
func listed(name, doc string, size func(*ledger.Edition) int, columns []relation.Column[row], indexes ...relation.Index[row]) *plan.Table {
	byTopology := relation.Index[row]{Columns: []string{"topology"}, Find: func(env *fn.Env, l *plan.Lookup, yield func([]row) error) error {
		if e := editionNamed(relation.Snapshot(env), l.Equal[0].Text()); e != nil {
			return yieldRows(e, size(e), yield)
		}
		return nil
	}}
	return relation.Table[row]{
		Name: name, Doc: doc,
		Columns: append([]relation.Column[row]{topologyColumn(func(r row) string { return r.Topology })}, columns...),
		Indexes: append(indexes, byTopology),
		Rows: func(env *fn.Env, yield func([]row) error) error {
			for _, e := range ledger.Editions.All(relation.Snapshot(env)) {
				if err := yieldRows(e, size(e), yield); err != nil {
					return err
				}
			}
			return nil
		},
		Count: func(env *fn.Env) (count int) {
			for _, e := range ledger.Editions.All(relation.Snapshot(env)) {
				count += size(e)
			}
			return count
		},
	}.Declare()
}

func yieldRows(e *ledger.Edition, size int, yield func([]row) error) error {
	block := make([]row, min(size, blockRows))
	for i := range block {
		block[i].Edition = e
	}
	for first := 0; first < size; first += blockRows {
		block = block[:min(size-first, blockRows)]
		for i := range block {
			block[i].i = first + i
		}
		if err := yield(block); err != nil {
			return err
		}
	}
	return nil
}

// editionNamed looks through all editions: there are few, and that is quicker than two lookups in the catalog.
func editionNamed(s *catalog.Snapshot, topology string) *ledger.Edition {
	for _, e := range ledger.Editions.All(s) {
		if e.Topology == topology {
			return e
		}
	}
	return nil
}

func topologyColumn[T any](get func(T) string) relation.Column[T] {
	return relation.Text("topology", "The topology's name.", get)
}

// nameColumns are the columns, after topology, that name an object or a zone.
func nameColumns[T any](name func(T) *conformance.Name) []relation.Column[T] {
	return []relation.Column[T]{
		relation.OptionalText("tenant", "The tenant; system where there are no others.", func(r T) string { return name(r).Tenant }),
		relation.OptionalText("database_name", "The database, if there is one.", func(r T) string { return name(r).Database }),
		relation.OptionalText("schema_name", "The schema, if there is one.", func(r T) string { return name(r).Schema }),
		relation.OptionalText("table_name", "The table or the topic, if there is one.", func(r T) string { return name(r).Table }),
		relation.OptionalText("index_name", "The index, if there is one.", func(r T) string { return name(r).Index }),
		relation.OptionalText("partition_name", "The partition, if there is one.", func(r T) string { return name(r).Partition }),
	}
}

// A named is a stored record with the name of its topology.
type named[T any] struct {
	topology string
	record   *T
}

// records makes rows of a collection whose keys start with a topology's id.
func records[T any](c *catalog.Collection[T], topologyID func(*T) string) relation.Rows[named[T]] {
	return relation.From(func(s *catalog.Snapshot) []named[T] {
		all := c.All(s)
		rows := make([]named[T], len(all))
		var id, name string
		for i, record := range all {
			if topologyID(record) != id {
				id = topologyID(record)
				name = ledger.Topologies.NameOf(s, id)
			}
			rows[i] = named[T]{topology: name, record: record}
		}
		return rows
	})
}
