package bind

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A source is one bound item of FROM, or a join of them.
type source struct {
	node    plan.Node
	entries []entry
	// items are those whose columns node, as a whole, is the first to have.
	items []*rangeItem
}

// from binds a FROM list, joined to input if that is not nil, and makes its items visible.
func (b *binder) from(input plan.Node, list []*pg.Node) plan.Node {
	s := b.scope
	for _, n := range list {
		src := b.fromItem(n)
		checkConflicts(s.visible, src.entries)
		s.showLaterally(src.entries, false)
		if input == nil {
			input = src.node
		} else {
			input = &plan.Join{Kind: plan.InnerJoin, Left: input, Right: src.node}
		}
	}
	for i := range s.visible {
		s.visible[i].lateralOnly, s.visible[i].forbidden = false, false
	}
	if input == nil {
		return oneRow()
	}
	return input
}

// showLaterally makes entries visible to the lateral items that follow them.
func (s *scope) showLaterally(entries []entry, forbidden bool) {
	for _, e := range entries {
		e.lateralOnly, e.forbidden = true, forbidden
		s.visible = append(s.visible, e)
	}
}

func (b *binder) fromItem(n *pg.Node) source {
	b.descend()
	defer b.ascend()
	b.countRelation()
	switch n := n.GetNode().(type) {
	case *pg.Node_RangeVar:
		return b.namedRelation(n.RangeVar)
	case *pg.Node_JoinExpr:
		return b.join(n.JoinExpr)
	case *pg.Node_RangeSubselect:
		return b.derivedTable(n.RangeSubselect)
	case *pg.Node_RangeFunction:
		return b.tableFunction(n.RangeFunction)
	case *pg.Node_RangeTableSample:
		failAt(n.RangeTableSample.Location, sqlerr.Unsupported("TABLESAMPLE"))
	case *pg.Node_RangeTableFunc:
		failAt(n.RangeTableFunc.Location, sqlerr.Unsupported("XML"))
	}
	fail(newerThan15("JSON_TABLE", n.GetJsonTable().GetLocation()))
	return source{}
}

// introduce applies an alias, which may be nil, to a new item.
func (b *binder) introduce(node plan.Node, item *rangeItem, alias *pg.Alias) source {
	if alias != nil {
		item.name, item.aliased = alias.Aliasname, true
		available := slices.IndexFunc(item.columns, func(c column) bool { return c.system })
		if available < 0 {
			available = len(item.columns)
		}
		if len(alias.Colnames) > available {
			what := "table"
			if item.isJoin {
				what = "join expression"
			}
			failf(nowhere, sqlerr.InvalidColumnReference, `%s "%s" has %d columns available but %d columns specified`,
				what, item.name, available, len(alias.Colnames))
		}
		for i, name := range alias.Colnames {
			item.columns[i].name = stringOf(name)
		}
	}
	return source{node, []entry{b.scope.addItem(item)}, []*rangeItem{item}}
}

func (b *binder) derivedTable(n *pg.RangeSubselect) source {
	query := n.Subquery.GetSelectStmt()
	if n.Alias == nil {
		// The grammar has allowed this since PostgreSQL 16.
		what, example := "subquery", "SELECT"
		if len(query.ValuesLists) > 0 {
			what, example = "VALUES", "VALUES"
		}
		fail(sqlerr.New(sqlerr.SyntaxError, "%s in FROM must have an alias", what).WithHint("For example, FROM (%s ...) [AS] foo.", example))
	}
	c := inFromSubquery
	if n.Lateral {
		c = inLateralSubquery
	}
	var r relation
	b.within(c, func() { r = b.typedQuery(query) })
	return b.introduce(r.node, &rangeItem{columns: r.asColumns()}, n.Alias)
}

func (b *binder) namedRelation(n *pg.RangeVar) source {
	if n.Schemaname == "" {
		if t, _ := b.findCommon(n.Relname); t != nil {
			node, columns := b.readCommon(t, n.Location)
			return b.introduce(node, &rangeItem{name: n.Relname, columns: columns}, n.Alias)
		}
	}
	return b.readTable(b.table(n), n)
}

func (b *binder) table(n *pg.RangeVar) *plan.Table {
	name := strings.TrimPrefix(n.Schemaname+"."+n.Relname, ".")
	checkAt(n.Location, plan.CheckDatabase(n.Catalogname, n.Schemaname, n.Relname))
	table, err := b.Resolver.Table(n.Schemaname, n.Relname)
	checkAt(n.Location, err)
	if table == nil {
		missing := sqlerr.New(sqlerr.UndefinedTable, `relation "%s" does not exist`, name)
		if _, later := b.findCommon(name); later {
			missing = missing.WithDetail(`There is a WITH item named "%s", but it cannot be referenced from this part of the query.`, name).
				WithHint("Use WITH RECURSIVE, or re-order the WITH items to remove forward references.")
		}
		failAt(n.Location, missing)
	}
	if len(b.views) == 0 && !slices.Contains(b.tables, table) {
		b.tables = append(b.tables, table)
	}
	return table
}

func (b *binder) readTable(table *plan.Table, n *pg.RangeVar) source {
	item := &rangeItem{name: n.Relname, table: table}
	if table.View != nil {
		r := b.view(table, n.Location)
		item.columns = r.asColumns()
		return b.introduce(r.node, item, n.Alias)
	}
	scan := &plan.Scan{Table: table, Alias: n.Alias.GetAliasname(), Columns: make([]plan.ScanColumn, len(table.Columns))}
	item.columns = make([]column, len(table.Columns))
	b.columns = slices.Grow(b.columns, len(table.Columns))
	for i, c := range table.Columns {
		id := b.newColumn(c.Name, c.Type)
		scan.Columns[i] = plan.ScanColumn{ID: id, Index: i}
		item.columns[i] = column{name: c.Name, id: id, modifier: c.Modifier, origin: originOf(table, i), system: c.System}
	}
	return b.introduce(scan, item, n.Alias)
}

// systemPositions are the numbers of PostgreSQL's system columns.
var systemPositions = map[string]int16{"ctid": -1, "xmin": -2, "cmin": -3, "xmax": -4, "cmax": -5, "tableoid": -6}

func originOf(table *plan.Table, index int) origin {
	if c := &table.Columns[index]; c.System {
		return origin{table.OID, systemPositions[c.Name]}
	}
	return origin{table.OID, int16(index + 1)}
}
