package roles

import (
	"slices"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/module"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// Module returns the feature. The server must also call Bootstrap.
func Module() module.Module {
	return module.Module{
		Collections:  []catalog.Declared{Kind},
		Classes:      []objects.Class{class},
		Syntax:       slices.Concat(syntax, userSyntax(syntax), userSyntax(objects.Registry{class}.Syntax())),
		Relations:    []*plan.Table{table.Declare()},
		BeforeCommit: preventLockout,
	}
}

var table = relation.Table[*Role]{
	Name: "mz_catalog.mz_roles",
	Doc:  "The roles that clients log in as.",
	Rows: relation.All(Kind.Collection),
	Columns: []relation.Column[*Role]{
		relation.Text("id", "The role's id.", func(r *Role) string { return r.ID }),
		relation.Of("oid", types.Oid, "Its oid in pg_roles.", func(r *Role) types.Value { return types.NewInt(int64(r.OID())) }).Required(),
		relation.Text("name", "The name that it logs in with.", func(r *Role) string { return r.Name }),
		relation.Bool("rolcanlogin", "Whether it may log in.", func(r *Role) bool { return r.Login }),
		relation.Bool("rolsuper", "Whether it is an administrator; any other role is read-only.", func(r *Role) bool { return r.Admin }),
	},
}
