package postgres

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/sources"
)

// format_type looks past the snapshot, and gives this for a type that has just been dropped.
const vanishedType = "???"

var errTypeVanished = errors.New("a type was dropped while the catalog was being read")

// A description is a schema with hashes of the rows behind it, so that the next one rebuilds only what changed.
type description struct {
	schema    sources.Schema
	types     uint64
	sums      map[uint32]uint64 // of each table's columns and keys
	relations []*relation       // in the order of the schema's tables
}

// describe builds the schema from the rows of detailQueries. previous may be nil.
func describe(selected *selection, rows *results, previous *description, baseline *sources.Schema) (*description, error) {
	d := &description{
		schema: sources.Schema{Instance: selected.instance, Release: selected.release, Tables: make([]sources.Table, len(selected.tables))},
		types:  rows.hash("domains", "labels", "fields"), sums: make(map[uint32]uint64, len(selected.tables)), relations: selected.tables,
	}
	rows.addHashes("columns", d.sums)
	rows.addHashes("keys", d.sums)
	fresh := map[uint32]*sources.Table{}
	for i, table := range selected.tables {
		if same := previous.find(table, d); same != nil {
			d.schema.Tables[i] = *same
			continue
		}
		d.schema.Tables[i] = sources.Table{
			TableName: table.TableName, ID: formatOID(table.oid), Publication: table.publication,
			ReplicaIdentity: sources.ReplicaIdentity{Mode: table.identity},
		}
		fresh[table.oid] = &d.schema.Tables[i]
	}
	if err := addColumns(fresh, rows); err != nil {
		return nil, err
	}
	addKeys(fresh, rows)
	if baseline != nil {
		shareColumns(fresh, baseline.Tables)
	}
	return d, nil
}

// find returns the table as d has it, if next has the same rows for it.
func (d *description) find(table *relation, next *description) *sources.Table {
	if d == nil || d.types != next.types || d.sums[table.oid] != next.sums[table.oid] {
		return nil
	}
	i, found := slices.BinarySearchFunc(d.relations, table, compareRelations)
	if !found || !d.relations[i].same(table) {
		return nil
	}
	return &d.schema.Tables[i]
}

func addColumns(tables map[uint32]*sources.Table, rows *results) error {
	types, texts := readTypes(rows), interner{}
	for r := range rows.rows("columns") {
		table := tables[r.number(0)]
		if table == nil {
			continue
		}
		meaning := types.meaning(r.number(3))
		if r.is(4, vanishedType) || meaning.vanished {
			return errTypeVanished
		}
		table.Columns = append(table.Columns, sources.Column{
			ID: texts.get(r[1]), Name: texts.get(r[2]), Type: texts.get(r[4]), NotNull: r.flag(5) || meaning.notNull,
			Underlying: meaning.underlying, Labels: meaning.labels,
		})
	}
	for _, table := range tables {
		arrangeColumns(table)
		table.Columns = slices.Clone(table.Columns) // without the room that append left
	}
	return nil
}

// arrangeColumns puts the columns in order of attnum, and keeps those that the publication sends.
func arrangeColumns(table *sources.Table) {
	slices.SortFunc(table.Columns, func(a, b sources.Column) int {
		return cmp.Or(cmp.Compare(len(a.ID), len(b.ID)), cmp.Compare(a.ID, b.ID))
	})
	if listed := strings.Fields(table.Publication.ColumnList); len(listed) > 0 {
		table.Columns = slices.DeleteFunc(table.Columns, func(c sources.Column) bool { return !slices.Contains(listed, c.ID) })
	}
}

func addKeys(tables map[uint32]*sources.Table, rows *results) {
	for r := range rows.rows("keys") {
		table, attnums := tables[r.number(0)], strings.Fields(r.text(1))
		if table == nil {
			continue
		}
		// The columns past indnkeyatts are those of INCLUDE.
		columns, visible := columnNames(table, attnums[:min(len(attnums), int(r.number(2)))])
		primary, chosen, immediate := r.flag(3), r.flag(4), r.flag(5)
		if visible {
			table.Keys = append(table.Keys, sources.Key{Primary: primary, Columns: columns})
		}
		if identity := &table.ReplicaIdentity; identity.Mode == "index" && chosen || identity.Mode == "default" && primary && immediate {
			identity.Columns = columns
		}
	}
	for _, table := range tables {
		slices.SortFunc(table.Keys, compareKeys)
		if table.ReplicaIdentity.Mode == "index" && table.ReplicaIdentity.Columns == nil {
			table.ReplicaIdentity.Mode = "nothing" // what PostgreSQL does once the index is dropped
		}
	}
}

func compareKeys(a, b sources.Key) int {
	switch {
	case a.Primary:
		return -1
	case b.Primary:
		return 1
	}
	return slices.Compare(a.Columns, b.Columns)
}

func columnNames(table *sources.Table, attnums []string) (names []string, all bool) {
	for _, attnum := range attnums {
		if i := slices.IndexFunc(table.Columns, func(c sources.Column) bool { return c.ID == attnum }); i >= 0 {
			names = append(names, table.Columns[i].Name)
		}
	}
	return names, len(names) == len(attnums)
}

// shareColumns makes unchanged tables use the baseline's memory, since the checker keeps its answer.
func shareColumns(tables map[uint32]*sources.Table, baseline []sources.Table) {
	for _, table := range tables {
		j, found := slices.BinarySearchFunc(baseline, table.TableName, func(t sources.Table, name sources.TableName) int {
			return t.Compare(name)
		})
		if found && table.Equal(&baseline[j]) {
			*table = baseline[j]
		}
	}
}

// An interner keeps one copy of each name and type, which recur in table after table.
type interner map[string]string

func (in interner) get(text []byte) string {
	kept, found := in[string(text)]
	if !found {
		kept = string(text)
		in[kept] = kept
	}
	return kept
}
