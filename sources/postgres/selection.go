package postgres

import (
	"slices"
	"strconv"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/sources"
)

// A relation is a table as pg_class lists it.
type relation struct {
	sources.TableName
	oid, namespace uint32
	parent         uint32 // 0 unless it is a partition
	partitioned    bool
	logged         bool
	identity       string
	publication    sources.Publication
}

func compareRelations(a, b *relation) int { return a.Compare(b.TableName) }

// same reports whether two listings of one name give the same sources.Table.
func (r *relation) same(other *relation) bool {
	a, b := r.publication, other.publication
	return r.oid == other.oid && r.identity == other.identity &&
		a.Absent == b.Absent && a.ColumnList == b.ColumnList && slices.Equal(a.Entries, b.Entries)
}

// A selection is the tables whose columns and keys a check goes on to read.
type selection struct {
	instance string
	release  string
	tables   []*relation // in order of name
	oids     []byte      // theirs, as an array
}

var identityModes = map[string]string{"d": "default", "f": "full", "i": "index", "n": "nothing"}

func readRelations(rows *results) map[uint32]*relation {
	relations := map[uint32]*relation{}
	for r := range rows.rows("tables") {
		relations[r.number(0)] = &relation{
			oid: r.number(0), namespace: r.number(1), TableName: sources.TableName{Namespace: r.text(2), Name: r.text(3)},
			partitioned: r.is(4, "p"), logged: r.is(5, "p"), identity: identityModes[string(r[6])], parent: r.number(7),
		}
	}
	return relations
}

func (c *checker) selectTables(rows *results) (*selection, error) {
	selected := &selection{}
	for r := range rows.rows("instance") {
		selected.instance, selected.release = "system "+r.text(0)+", database "+r.text(1), r.text(2)
	}
	for r := range rows.rows("missing schemas") {
		if c.baseline == nil {
			return nil, sqlerr.New(sqlerr.InvalidSchemaName, "schema %q does not exist upstream", r[0]).
				WithHint("Check its case: a name is in lower case unless it is quoted.")
		}
	}
	relations := readRelations(rows)
	if c.publication != "" {
		p := readPublication(rows)
		for _, table := range relations {
			table.publication = p.sends(table, relations)
		}
		if err := c.requirePublished(p, relations); err != nil {
			return nil, err
		}
	}
	watched := c.watched(selected.instance)
	for _, table := range relations {
		if watched(table) {
			selected.tables = append(selected.tables, table)
		}
	}
	slices.SortFunc(selected.tables, compareRelations)
	oids := make([]string, len(selected.tables))
	for i, table := range selected.tables {
		oids[i] = formatOID(table.oid)
	}
	selected.oids = array(oids)
	return selected, nil
}

// watched picks the baseline's tables, under either name or oid, and those in scope. Without a publication to say
// otherwise, a partitioned table stands for its partitions, so that a new month's partition is no change.
func (c *checker) watched(instance string) func(*relation) bool {
	names, oids := map[sources.TableName]bool{}, map[string]bool{}
	if c.baseline != nil {
		for i := range c.baseline.Tables {
			table := &c.baseline.Tables[i]
			names[table.TableName], oids[table.ID] = true, c.baseline.Instance == instance
		}
	}
	includes, named := c.source.Scope.Matcher(false), sources.Scope{Tables: c.source.Scope.Tables}.Matcher(false)
	return func(table *relation) bool {
		switch {
		case names[table.TableName] || oids[formatOID(table.oid)]:
			return true
		case c.publication == "" && table.parent != 0:
			return named(table.TableName)
		}
		return !table.publication.Absent && includes(table.TableName)
	}
}

// requirePublished refuses a first baseline that lacks what the statement names. Later, its absence is a change.
func (c *checker) requirePublished(p publication, relations map[uint32]*relation) error {
	if c.baseline != nil {
		return nil
	}
	if p.oid == "" {
		return sqlerr.New(sqlerr.UndefinedObject, "publication %q does not exist upstream", c.publication).
			WithHint("Create it in database %q, or leave PUBLICATION out.", c.source.Connection.Options.Get("DATABASE"))
	}
	// Under a bare name, a table that is sent outranks one that is not.
	byName := make(map[sources.TableName]*relation, len(relations))
	for _, table := range relations {
		byName[table.TableName] = table
		if bare := (sources.TableName{Name: table.Name}); byName[bare] == nil || !table.publication.Absent {
			byName[bare] = table
		}
	}
	for _, name := range c.source.Scope.Tables {
		if table := byName[name]; table != nil && table.publication.Absent {
			hint := "Add it with ALTER PUBLICATION ... ADD TABLE."
			if table.partitioned || table.parent != 0 {
				hint = "A publication sends the root of a partitioned table under publish_via_partition_root, and otherwise its partitions."
			}
			return sqlerr.New(sqlerr.UndefinedTable, "table %q is not in publication %q", table, c.publication).WithHint("%s", hint)
		}
	}
	return nil
}

func formatOID(oid uint32) string { return strconv.FormatUint(uint64(oid), 10) }
