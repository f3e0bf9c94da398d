package postgres

import "github.com/plumbline-db/plumbline/sources"

// A publication is what the catalogs declare. One that does not exist has no oid, and sends nothing.
type publication struct {
	oid       string
	allTables bool
	viaRoot   bool
	tables    map[uint32]tableEntry
	schemas   map[uint32]string
}

type tableEntry struct {
	oid     string
	columns string // attnums with spaces between them; "" for all
}

func readPublication(rows *results) publication {
	p := publication{tables: map[uint32]tableEntry{}, schemas: map[uint32]string{}}
	for r := range rows.rows("publication") {
		p.oid, p.allTables, p.viaRoot = r.text(0), r.flag(1), r.flag(2)
	}
	for r := range rows.rows("entries") {
		if r.is(2, "schema") {
			p.schemas[r.number(1)] = r.text(0)
		} else {
			p.tables[r.number(1)] = tableEntry{oid: r.text(0), columns: r.text(2)}
		}
	}
	return p
}

// sends works out what pg_publication_tables would say of the table. A table is covered by its own entries and by its
// ancestors'. Changes go out under the topmost covered name with publish_via_partition_root, else under the leaf's.
func (p publication) sends(table *relation, relations map[uint32]*relation) sources.Publication {
	entries := p.entries(table)
	own := len(entries)
	for ancestor := relations[table.parent]; ancestor != nil; ancestor = relations[ancestor.parent] {
		entries = append(entries, p.entries(ancestor)...)
	}
	sent := len(entries) > 0 && !table.partitioned
	if p.viaRoot {
		sent = own > 0 && own == len(entries)
	}
	if !sent || !table.logged {
		return sources.Publication{Absent: true}
	}
	return sources.Publication{Entries: entries, ColumnList: p.tables[table.oid].columns}
}

func (p publication) entries(table *relation) []string {
	var entries []string
	if p.allTables {
		entries = append(entries, p.oid)
	}
	if entry, listed := p.tables[table.oid]; listed {
		entries = append(entries, entry.oid)
	}
	if oid, listed := p.schemas[table.namespace]; listed {
		entries = append(entries, oid)
	}
	return entries
}
