package pgcatalog

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/plumbline-db/plumbline/internal/sql/parse"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// The values of pg_depend.deptype.
const (
	dependsNormally      = 'n'
	dependsAutomatically = 'a'
	dependsInternally    = 'i'
)

// An address is an object, or with a column's number that column.
type address struct {
	catalog string
	oid     types.OID
	column  int
}

func dependency(from, on address, kind byte) fields {
	return fields{
		"classid": catalogOID(from.catalog), "objid": number(from.oid), "deptype": number(kind),
		"refclassid": catalogOID(on.catalog), "refobjid": number(on.oid), "refobjsubid": number(on.column),
	}
}

// dependencyRows leaves out PostgreSQL's own relations, which can never be dropped.
func dependencyRows(c *class) []fields {
	if c.standard.Name != "" {
		return nil
	}
	if c.index != nil {
		return indexDependencies(c)
	}
	self := address{"pg_class", c.oid, 0}
	rows := []fields{
		dependency(self, address{"pg_namespace", c.schemaOID, 0}, dependsNormally),
		dependency(address{"pg_type", c.rowType(), 0}, self, dependsInternally),
	}
	for _, d := range defaultRows(c) {
		column := address{"pg_class", c.oid, int(d["adnum"].Int())}
		rows = append(rows, dependency(address{"pg_attrdef", asOID(d["oid"]), 0}, column, dependsAutomatically))
	}
	if c.table.View != nil {
		rule := address{"pg_rewrite", c.oid + ruleOffset, 0}
		rows = append(rows, dependency(rule, self, dependsInternally))
		for _, oid := range relationsRead(c.table.View) {
			rows = append(rows, dependency(rule, address{"pg_class", oid, 0}, dependsNormally))
		}
	}
	return rows
}

func indexDependencies(c *class) (rows []fields) {
	holder := address{"pg_class", c.oid, 0}
	if c.index.Constraint {
		constraint := address{"pg_constraint", c.oid + constraintOffset, 0}
		rows, holder = []fields{dependency(holder, constraint, dependsInternally)}, constraint
	}
	for _, position := range c.index.Columns {
		rows = append(rows, dependency(holder, address{"pg_class", c.table.OID, position + 1}, dependsAutomatically))
	}
	return rows
}

// relationsRead returns the relations that a view names. A name that resolves to none is a WITH query's.
func relationsRead(view *plan.View) (oids []types.OID) {
	tree, err := parse.Statement(view.SQL)
	if err != nil {
		return nil
	}
	_ = protorange.Range(tree.ProtoReflect(), func(path protopath.Values) error { // the visitor never fails
		if message, isMessage := path.Index(-1).Value.Interface().(protoreflect.Message); isMessage {
			if name, isName := message.Interface().(*pg.RangeVar); isName {
				if table, _ := view.Resolver.Table(name.Schemaname, name.Relname); table != nil {
					oids = append(oids, table.OID)
				}
			}
		}
		return nil
	})
	slices.Sort(oids)
	return slices.Compact(oids)
}
