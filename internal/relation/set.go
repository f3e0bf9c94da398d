package relation

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// firstOID is where the OIDs that PostgreSQL does not fix begin. They stay below 16384, which marks them as built in.
const firstOID types.OID = 13000

// A Set is a server's built-in relations. It resolves the names in built-in views, whoever reads them.
type Set struct {
	tables []*plan.Table
	byName map[[2]string]*plan.Table
}

// NewSet copies the declarations, and gives an OID to each that has none.
func NewSet(declared []*plan.Table) (*Set, error) {
	s := &Set{byName: map[[2]string]*plan.Table{}}
	next := firstOID
	for _, d := range slices.SortedFunc(slices.Values(declared), byQualifiedName) {
		table := *d
		if table.OID == 0 {
			table.OID = next
			next++
		}
		if table.View != nil {
			table.View = &plan.View{SQL: d.View.SQL, Resolver: s}
		}
		name := [2]string{table.Schema, table.Name}
		if s.byName[name] != nil {
			return nil, fmt.Errorf("relation %s.%s is declared twice", table.Schema, table.Name)
		}
		s.tables, s.byName[name] = append(s.tables, &table), &table
	}
	return s, nil
}

func byQualifiedName(a, b *plan.Table) int {
	return cmp.Or(cmp.Compare(a.Schema, b.Schema), cmp.Compare(a.Name, b.Name))
}

// All returns the relations, ordered by schema and name.
func (s *Set) All() []*plan.Table { return s.tables }

// Table implements plan.Resolver. A name without a schema is in pg_catalog. It does not heed AdminOnly.
func (s *Set) Table(schema, name string) (*plan.Table, error) {
	return s.byName[[2]string{cmp.Or(schema, "pg_catalog"), name}], nil
}
