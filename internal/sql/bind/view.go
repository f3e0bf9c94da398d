package bind

import (
	"slices"
	"sync"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/parse"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

const maxViewNesting = 100

// view binds a view's query in a world of its own, and gives it the view's declared columns.
func (b *binder) view(table *plan.Table, at location) relation {
	if slices.ContainsFunc(b.views, func(outer *plan.Table) bool { return outer.View == table.View }) {
		failf(nowhere, sqlerr.InvalidObjectDefinition, `infinite recursion detected in rules for relation "%s"`, table.Name)
	}
	if len(b.views) == maxViewNesting {
		fail(tooComplex("Views may nest at most %d deep.", maxViewNesting))
	}
	caller, resolver := b.scope, b.Resolver
	b.scope, b.Resolver, b.views = nil, table.View.Resolver, append(b.views, table)
	var r relation
	blame(at, func() { r = b.conform(b.query(viewTrees.get(table.View.SQL)), table) })
	b.scope, b.Resolver, b.views = caller, resolver, b.views[:len(b.views)-1]
	return r
}

func (b *binder) conform(r relation, view *plan.Table) relation {
	for i, c := range view.Columns {
		if c.System {
			break
		}
		if i >= len(r.outputs) {
			failf(nowhere, sqlerr.InvalidTableDefinition, `the query of view "%s" has no column for "%s"`, view.Name, c.Name)
		}
		o, ok := b.tryCoerce(r.outputs[i].operand, c.Type, fn.Explicit)
		if !ok {
			failf(nowhere, sqlerr.DatatypeMismatch, `column "%s" of view "%s" is of type %s, but its query gives type %s`,
				c.Name, view.Name, c.Type.SQLName, o.Type().SQLName)
		}
		if c.Modifier != types.NoModifier {
			o.modifier = c.Modifier
		}
		o.origin = originOf(view, i)
		r.outputs[i] = output{o, c.Name}
	}
	if declared := len(view.UserColumns()); declared > 0 {
		r.outputs = r.outputs[:declared]
	}
	return b.withTypes(b.settle(r))
}

// viewTrees is shared by all sessions.
var viewTrees = treeCache{limit: 1 << 20}

// A treeCache keeps parse trees by their text, and starts afresh when the texts pass its limit in bytes.
type treeCache struct {
	mu          sync.RWMutex
	trees       map[string]*pg.SelectStmt
	size, limit int
}

func (c *treeCache) get(sql string) *pg.SelectStmt {
	c.mu.RLock()
	tree := c.trees[sql]
	c.mu.RUnlock()
	if tree != nil {
		return tree
	}
	stmt, err := parse.Statement(sql)
	check(err)
	if tree = stmt.GetSelectStmt(); tree == nil {
		failf(nowhere, sqlerr.InvalidObjectDefinition, "a view's definition must be a query")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.size += len(sql); c.trees == nil || c.size > c.limit {
		c.trees, c.size = map[string]*pg.SelectStmt{}, len(sql)
	}
	c.trees[sql] = tree
	return tree
}
