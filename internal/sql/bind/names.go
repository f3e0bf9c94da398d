package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// columnRef binds name, item.name or item.*, where item may have a schema and a database.
func (b *binder) columnRef(n *pg.ColumnRef) operand {
	name, at := stringOf(last(n.Fields)), n.Location
	if len(n.Fields) == 1 {
		return b.bareName(name, at)
	}
	s, item := b.qualifier(n)
	if last(n.Fields).GetAStar() != nil {
		return b.wholeRow(s, item, at)
	}
	if c := item.find(name, at); c != nil {
		return b.read(s, c, at)
	}
	if call, ok := b.attributeCall(name, b.wholeRow(s, item, at)); ok {
		return call
	}
	failAt(at, b.missingColumn(item.name, name))
	return operand{}
}

func (b *binder) bareName(name string, at location) operand {
	for s := b.scope; s != nil; s = s.parent {
		if c := s.findColumn(name, at); c != nil {
			return b.read(s, c, at)
		}
	}
	s, item := b.findItem("", name, at)
	if item == nil {
		failAt(at, b.missingColumn("", name))
	}
	return b.wholeRow(s, item, at)
}

// findColumn looks for an unqualified name in s alone.
func (s *scope) findColumn(name string, at location) *column {
	var found *column
	for _, e := range s.visible {
		if !e.byColumn || !s.sees(e) {
			continue
		}
		if c := e.find(name, at); c != nil {
			if found != nil {
				failAmbiguousColumn(name, at)
			}
			e.checkAllowed(at)
			found = c
		}
	}
	return found
}

func (item *rangeItem) find(name string, at location) *column {
	var found *column
	for i := range item.columns {
		c := &item.columns[i]
		switch {
		case c.name != name:
		case found == nil:
			found = c
		case !c.system:
			failAmbiguousColumn(name, at)
		}
	}
	return found
}

func failAmbiguousColumn(name string, at location) {
	failf(at, sqlerr.AmbiguousColumn, `column reference "%s" is ambiguous`, name)
}

func (e entry) checkAllowed(at location) {
	if e.forbidden {
		failAt(at, sqlerr.New(sqlerr.InvalidColumnReference, `invalid reference to FROM-clause entry for table "%s"`, e.name).
			WithDetail("The combining JOIN type must be INNER or LEFT for a LATERAL reference."))
	}
}

// qualifier resolves all but the last part of a qualified reference.
func (b *binder) qualifier(n *pg.ColumnRef) (*scope, *rangeItem) {
	parts := stringsOf(n.Fields)
	schema, name, err := plan.SplitName(parts[:len(parts)-1]...)
	if err != nil { // the message ends with the name, of which it has not seen the last part
		refusal := sqlerr.From(err)
		failf(n.Location, refusal.Code, "%s.%s", refusal.Message, last(parts))
	}
	s, item := b.findItem(schema, name, n.Location)
	if item == nil {
		failAt(n.Location, b.missingItem(schema, name))
	}
	return s, item
}

func splitName(parts []*pg.Node, at location) (schema, name string) {
	schema, name, err := plan.SplitName(stringsOf(parts)...)
	checkAt(at, err)
	return schema, name
}

// checkSchema is called when a qualified name did not resolve.
func (b *binder) checkSchema(schema string, at location) {
	if schema != "" && b.HasSchema != nil && !b.HasSchema(schema) {
		failf(at, sqlerr.InvalidSchemaName, `schema "%s" does not exist`, schema)
	}
}

// findItem returns the nearest visible item of that name. With a schema, only a table without an alias matches.
func (b *binder) findItem(schema, name string, at location) (*scope, *rangeItem) {
	for s := b.scope; s != nil; s = s.parent {
		var found *rangeItem
		for _, e := range s.visible {
			if !e.byName || e.name != name || !s.sees(e) || (schema != "" && !b.isTable(e.rangeItem, schema)) {
				continue
			}
			if found != nil {
				failf(at, sqlerr.AmbiguousAlias, `table reference "%s" is ambiguous`, name)
			}
			e.checkAllowed(at)
			found = e.rangeItem
		}
		if found != nil {
			return s, found
		}
	}
	return nil, nil
}

func (b *binder) isTable(item *rangeItem, schema string) bool {
	if item.table == nil || item.aliased {
		return false
	}
	table, err := b.Resolver.Table(schema, item.name)
	return err == nil && table != nil && table.OID == item.table.OID
}

// checkConflicts refuses two items of one name, unless they are different tables without aliases.
func checkConflicts(earlier, later []entry) {
	for _, x := range later {
		for _, y := range earlier {
			if !x.byName || !y.byName || x.name != y.name {
				continue
			}
			if x.table == nil || y.table == nil || x.aliased || y.aliased || x.table.OID == y.table.OID {
				failf(nowhere, sqlerr.DuplicateAlias, `table name "%s" specified more than once`, x.name)
			}
		}
	}
}

// expandStar returns the columns that n stands for, if it is *, item.* or (record).*.
func (b *binder) expandStar(n *pg.Node) (outputs []output, isStar bool) {
	if ref := n.GetColumnRef(); ref != nil && last(ref.Fields).GetAStar() != nil {
		if len(ref.Fields) > 1 {
			s, item := b.qualifier(ref)
			return b.appendColumns(nil, s, item, ref.Location), true
		}
		if len(b.scope.visible) == 0 {
			failf(ref.Location, sqlerr.SyntaxError, "SELECT * with no tables specified is not valid")
		}
		for _, e := range b.scope.visible {
			if e.byColumn {
				outputs = b.appendColumns(outputs, b.scope, e.rangeItem, ref.Location)
			}
		}
		return outputs, true
	}
	if ind := n.GetAIndirection(); ind != nil && last(ind.Indirection).GetAStar() != nil {
		return b.expandRecord(&pg.A_Indirection{Arg: ind.Arg, Indirection: ind.Indirection[:len(ind.Indirection)-1]}), true
	}
	return nil, false
}

func (b *binder) appendColumns(outputs []output, s *scope, item *rangeItem, at location) []output {
	b.grow(len(item.columns))
	for i := range item.columns {
		if c := &item.columns[i]; !c.system {
			outputs = append(outputs, output{operand: b.read(s, c, at), name: c.name})
		}
	}
	return outputs
}

// expandRecord binds the record once for each field, and so evaluates it as often as PostgreSQL does.
func (b *binder) expandRecord(n *pg.A_Indirection) []output {
	record := b.indirection(n)
	t := record.Type()
	switch {
	case !isRecord(t):
		failf(nowhere, sqlerr.WrongObjectType, "type %s is not composite", t.SQLName)
	case t.Fields == nil:
		failf(nowhere, sqlerr.WrongObjectType, "record type has not been registered")
	}
	outputs := make([]output, len(t.Fields))
	for i, f := range t.Fields {
		if i > 0 {
			record = b.indirection(n)
		}
		outputs[i] = output{operand: fieldAt(record, i), name: f.Name}
	}
	return outputs
}

// exprList binds a list in which a star stands for several values.
func (b *binder) exprList(nodes []*pg.Node) []operand {
	list := make([]operand, 0, len(nodes))
	for _, n := range nodes {
		outputs, isStar := b.expandStar(n)
		for _, o := range outputs {
			list = append(list, o.operand)
		}
		if !isStar {
			list = append(list, b.expr(n))
		}
	}
	return list
}
