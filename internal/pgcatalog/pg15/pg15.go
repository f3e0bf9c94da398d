// Package pg15 holds facts about PostgreSQL 15's catalogs: their columns, and the OIDs of what is built in.
//
// Each file in data is the result of the query of the same name in testdata. TestFactsMatchPostgres compares them with
// a real server, and writes them when given -rewrite.
package pg15

import (
	"cmp"
	"embed"
	"strconv"
	"strings"
	"sync"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

//go:embed data
var data embed.FS

// A Fact is one line of a file: values in their text form, by column.
type Fact map[string]string

// OID reads a column that holds one.
func (f Fact) OID(column string) types.OID {
	n, _ := strconv.ParseUint(f[column], 10, 32)
	return types.OID(n)
}

// Read returns the lines of a file, which the caller owns. It panics if there is no such file.
func Read(name string) []Fact {
	text, err := data.ReadFile("data/" + name + ".tsv")
	if err != nil {
		panic(err)
	}
	lines := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	columns := strings.Split(lines[0], "\t")
	facts := make([]Fact, len(lines)-1)
	for i, line := range lines[1:] {
		facts[i] = make(Fact, len(columns))
		for j, value := range strings.Split(line, "\t") {
			facts[i][columns[j]] = value
		}
	}
	return facts
}

// A Relation is a table or view of pg_catalog or information_schema. The latter's have no fixed OIDs.
type Relation struct {
	Schema, Name string
	OID, RowType types.OID
	View, Shared bool
	// Columns have their base type in place of a domain, and text in place of a type that Plumbline lacks.
	Columns []plan.TableColumn
}

// Relations returns every relation, by its name with its schema. The caller must not change them.
var Relations = sync.OnceValue(func() map[string]*Relation {
	all := map[string]*Relation{}
	for _, f := range Read("relations") {
		r := &Relation{
			Schema: f["schema"], Name: f["name"], OID: f.OID("oid"), RowType: f.OID("rowtype"),
			View: f["kind"] == "v", Shared: f["shared"] == "t",
		}
		for column := range strings.FieldsSeq(f["columns"]) {
			column, notNull := strings.CutSuffix(column, "!")
			name, typeName, _ := strings.Cut(column, ":")
			r.Columns = append(r.Columns, plan.TableColumn{
				Name: name, Type: cmp.Or(types.ByName(typeName), types.Text), Modifier: types.NoModifier, NotNull: notNull,
			})
		}
		all[r.Schema+"."+r.Name] = r
	}
	return all
})
