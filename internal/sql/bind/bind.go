// Package bind resolves the names and types of a parse tree by PostgreSQL 15's rules, and builds its plan.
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
	// Database is the one name that may stand before a schema's.
	Database string
	// Params are the declared types of $1 and on. A nil one is inferred.
	Params []*types.Type
	// MoreParams lets the statement use parameters beyond Params, as Parse and PREPARE do. They are inferred.
	MoreParams bool
}

// Query binds a SELECT, VALUES, TABLE, INSERT, UPDATE or DELETE. Its errors are *sqlerr.Error.
func Query(_ *pg.Node, _ Options) (*plan.Query, error) {
	return nil, sqlerr.Unsupported("this statement")
}

// Expression binds a scalar expression that reads no table, such as an argument of EXECUTE or a column's default, as
// a query of one row and one column. The value is converted to t and modifier as by an assignment.
func Expression(_ *pg.Node, _ *types.Type, _ int32, _ Options) (*plan.Query, error) {
	return nil, sqlerr.Unsupported("this expression")
}

// Type resolves the name of a type, and encodes its modifier.
func Type(_ *pg.TypeName) (*types.Type, int32, error) {
	return nil, types.NoModifier, sqlerr.Unsupported("this type")
}
