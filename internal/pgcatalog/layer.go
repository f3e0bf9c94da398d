package pgcatalog

import (
	"cmp"
	"sync"

	"github.com/plumbline-db/plumbline/internal/namespace"
	"github.com/plumbline-db/plumbline/internal/pgcatalog/pg15"
	"github.com/plumbline-db/plumbline/internal/roles"
	"github.com/plumbline-db/plumbline/internal/session/temp"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/views"
)

// The OIDs that PostgreSQL fixes.
const (
	firstRole                   = roles.FirstOID
	systemSchemaOID   types.OID = 11
	publicSchemaOID   types.OID = 2200
	heapMethod        types.OID = 2
	btreeMethod       types.OID = 403
	hashMethod        types.OID = 405
	defaultTablespace types.OID = 1663
	globalTablespace  types.OID = 1664
	internalLanguage  types.OID = 12
	utf8Encoding                = 6
)

// The OIDs of our own. Those below 16384 mark an object as built in.
const (
	firstSchemaOID  types.OID = 14000
	firstRoutineOID types.OID = 14100
	// An object that exists for the sake of a relation has that relation's OID plus an offset.
	rowTypeOffset    types.OID = 1 << 28
	ruleOffset       types.OID = 2 << 28
	constraintOffset types.OID = 3 << 28
)

// A layer describes some relations. It is immutable but for its cache of rows, and safe for concurrent use.
type layer struct {
	// service is set in the built-in layer alone, which also describes types, functions and the like.
	service    *service
	schemas    []string
	schemaOIDs map[string]types.OID // of every layer's schemas
	classes    []*class
	byOID      map[types.OID]*class
	byName     map[[2]string]*class

	// memory is set in a layer that lasts for one statement, whose rows count against its budget.
	memory *fn.Budget
	rows   sync.Map // *source to *rowSet
}

// A class is a row of pg_class: a table, a view, or an index of a table.
type class struct {
	oid, schemaOID, owner types.OID
	name                  string
	table                 *plan.Table
	index                 *plan.Index
	// standard is PostgreSQL's relation of the same name, if there is one.
	standard pg15.Relation
}

func newBuiltinLayer(s *service, builtin *namespace.Builtin) *layer {
	schemas := (&namespace.Namespace{Builtin: builtin}).Schemas()
	fixed := map[string]types.OID{systemSchema: systemSchemaOID, views.Schema: publicSchemaOID, temp.Schema: firstSchemaOID}
	for i, name := range schemas {
		fixed[name] = cmp.Or(fixed[name], firstSchemaOID+1+types.OID(i))
	}
	l := (&layer{schemaOIDs: fixed}).above(builtin.All(), firstRole)
	l.service, l.schemas = s, schemas
	return l
}

// above returns a layer of other relations. Only a temporary table shows its indexes: those of a built-in one are ways
// to find rows, which users can neither name nor rely on.
func (l *layer) above(tables []*plan.Table, owner types.OID) *layer {
	next := &layer{schemaOIDs: l.schemaOIDs, byOID: map[types.OID]*class{}, byName: map[[2]string]*class{}}
	for _, table := range tables {
		c := class{oid: table.OID, schemaOID: l.schemaOIDs[table.Schema], owner: owner, name: table.Name, table: table}
		if standard := pg15.Relations()[table.Schema+"."+table.Name]; standard != nil {
			c.standard = *standard
		}
		next.add(c)
		for i := 0; table.Writable && i < len(table.Indexes); i++ {
			c.index = &table.Indexes[i]
			c.oid, c.name = c.index.OID, c.index.Name
			next.add(c)
		}
	}
	return next
}

func (l *layer) add(c class) {
	l.classes = append(l.classes, &c)
	l.byOID[c.oid], l.byName[[2]string{c.table.Schema, c.name}] = &c, &c
}

// The values of pg_class.relkind.
const (
	kindTable = 'r'
	kindView  = 'v'
	kindIndex = 'i'
)

func (c *class) kind() byte {
	switch {
	case c.index != nil:
		return kindIndex
	case c.table.View != nil || c.standard.View:
		return kindView
	}
	return kindTable
}

func (c *class) isTemporary() bool { return c.table.Schema == temp.Schema }

func (c *class) rowType() types.OID {
	if c.index != nil {
		return 0
	}
	return cmp.Or(c.standard.RowType, c.oid+rowTypeOffset)
}

// columns returns the columns that are not system columns. Those of an index are its keys.
func (c *class) columns() (columns []plan.TableColumn) {
	if c.index != nil {
		for _, position := range c.index.Columns {
			key := c.table.Columns[position]
			columns = append(columns, plan.TableColumn{Name: key.Name, Type: key.Type, Modifier: key.Modifier})
		}
		return columns
	}
	return c.table.UserColumns()
}
