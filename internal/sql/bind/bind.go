// Package bind resolves the names and types of a parse tree by PostgreSQL 15's rules, and builds its plan.
//
// It works in one pass. Inside the package an error unwinds by a panic, which the exported functions recover.
package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Options is what a statement is bound against.
type Options struct {
	Functions *fn.Registry
	Resolver  plan.Resolver
	// Env reads literals, and stops a long binding.
	Env *fn.Env
	// HasSchema, which may be nil, lets an error tell a missing schema from a missing function or type.
	HasSchema func(name string) bool
	// Params are the declared types of $1 and on. A nil one is inferred.
	Params []*types.Type
	// MoreParams lets the statement use parameters beyond Params, as Parse and PREPARE do. They are inferred.
	MoreParams bool
}

// Query binds a SELECT, VALUES, TABLE, INSERT, UPDATE or DELETE. Its errors are *sqlerr.Error.
func Query(stmt *pg.Node, options Options) (_ *plan.Query, err error) {
	defer catch(&err)
	b := newBinder(options)
	switch n := stmt.GetNode().(type) {
	case *pg.Node_SelectStmt:
		return b.finish(b.typedQuery(n.SelectStmt)), nil
	case *pg.Node_InsertStmt:
		return b.insert(n.InsertStmt), nil
	case *pg.Node_UpdateStmt:
		return b.update(n.UpdateStmt), nil
	case *pg.Node_DeleteStmt:
		return b.delete(n.DeleteStmt), nil
	case *pg.Node_MergeStmt:
		return nil, sqlerr.Unsupported("MERGE")
	}
	return nil, sqlerr.Unsupported("this kind of statement")
}

// Expression binds a scalar expression that reads no table, such as an argument of EXECUTE or a column's default, as
// a query of one row and one column. The value is converted to t and modifier as by an assignment.
func Expression(expr *pg.Node, t *types.Type, modifier int32, options Options) (_ *plan.Query, err error) {
	defer catch(&err)
	b := newBinder(options)
	b.enterScope()
	value := b.exprIn(inStandalone, expr)
	converted, ok := b.tryConvert(value, t, modifier, fn.Assignment)
	if !ok {
		failAt(value.at, sqlerr.New(sqlerr.DatatypeMismatch, "expression of type %s cannot be coerced to the expected type %s",
			value.Type().SQLName, t.SQLName).WithHint(castHint))
	}
	r := relation{node: oneRow(), outputs: []output{{operand: converted, name: unnamed}}}
	return b.finish(b.settle(r)), nil
}

// Type resolves the name of a type, and encodes its modifier.
func Type(name *pg.TypeName) (_ *types.Type, _ int32, err error) {
	defer catch(&err)
	t, modifier := namedType(name)
	return t, modifier, nil
}

// Collation checks the COLLATE clause, if there is one, of a column or an index: only those that sort by bytes pass.
func Collation(name []*pg.Node, at int32) (err error) {
	defer catch(&err)
	if len(name) > 0 {
		checkCollation(name, at)
	}
	return nil
}

func (b *binder) finish(r relation) *plan.Query {
	b.checkParams()
	q := &plan.Query{Root: r.node, Columns: b.columns, Params: b.params, Tables: b.tables, Cacheable: !b.readsSession}
	q.Outputs = make([]plan.Output, len(r.outputs))
	for i, o := range r.outputs {
		q.Outputs[i] = plan.Output{
			Column: o.id(), Name: o.name, Type: o.Type(), Modifier: o.modifier,
			Table: o.origin.table, Position: o.origin.position,
		}
	}
	return q
}
