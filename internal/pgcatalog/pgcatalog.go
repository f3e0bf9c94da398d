// Package pgcatalog describes the server as PostgreSQL 15 describes itself: pg_catalog, information_schema, the system
// information functions and the names of the reg* types.
//
// Nothing here is stored. Rows are derived from the relations' declarations, the function registry and the roles, and
// the columns come from package pg15. A statement sees three layers of rows, each built when first read and kept for
// as long as what it describes: what is built in, users' views, and the session's temporary relations.
package pgcatalog

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/plumbline-db/plumbline/internal/module"
	"github.com/plumbline-db/plumbline/internal/namespace"
	"github.com/plumbline-db/plumbline/internal/pgcatalog/pg15"
	"github.com/plumbline-db/plumbline/internal/session/temp"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/views"
)

const (
	systemSchema      = "pg_catalog"
	informationSchema = "information_schema"
)

// declaredBySessions are the relations of pg_catalog that show sessions' state.
var declaredBySessions = []string{"pg_cursors", "pg_prepared_statements", "pg_settings", "pg_stat_activity", "pg_stat_ssl"}

// A service is what one server's sessions share.
type service struct {
	registry *fn.Registry
	routines func() *routines

	builtinOnce sync.Once
	builtin     *layer
	views       atomic.Pointer[viewsLayer]
}

type viewsLayer struct {
	*layer
	of *views.Set
}

// Module returns the feature, for one server.
func Module() module.Module {
	s := &service{}
	s.routines = sync.OnceValue(func() *routines { return newRoutines(s.registry) })
	return module.Module{
		Relations: declareRelations(),
		Functions: func(r *fn.Registry) {
			s.registry = r
			declareFunctions(r)
		},
		Names: func(env *fn.Env) types.Names { return &scope{service: s, env: env, names: namespace.Of(env)} },
	}
}

func declareRelations() (tables []*plan.Table) {
	shapes := pg15.Relations()
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		switch shape := shapes[name]; {
		case slices.Contains(declaredBySessions, shape.Name):
		case shape.Schema == informationSchema:
			tables = append(tables, informationViews[shape.Name].declare(shape))
		case shape.View:
			tables = append(tables, systemViews[shape.Name].declare(shape))
		default:
			tables = append(tables, catalogs[shape.Name].declare(shape))
		}
	}
	return tables
}

// A scope is the catalog as one statement sees it.
type scope struct {
	*service
	env   *fn.Env
	names *namespace.Namespace

	seen      []*layer
	temporary *temp.State // what the last of seen describes
}

func scopeOf(env *fn.Env) *scope {
	return env.Session.(interface{ RegisteredNames() types.Names }).RegisteredNames().(*scope)
}

// layers returns the built-in layer, that of users' views, and that of temporary relations if there are any.
func (s *scope) layers() []*layer {
	if s.seen != nil && s.temporary == s.names.Temporary {
		return s.seen
	}
	s.builtinOnce.Do(func() { s.builtin = newBuiltinLayer(s.service, s.names.Builtin) })
	shared := s.views.Load()
	if shared == nil || shared.of != s.names.Views {
		shared = &viewsLayer{s.builtin.above(s.names.Views.All(), firstRole), s.names.Views}
		s.views.Store(shared)
	}
	s.seen, s.temporary = []*layer{s.builtin, shared.layer}, s.names.Temporary
	if s.temporary.Len() > 0 {
		own := s.builtin.above(s.temporary.All(), s.names.Role.OID())
		own.schemas, own.memory = []string{temp.Schema}, s.env.Memory
		s.seen = append(s.seen, own)
	}
	return s.seen
}

// class returns the relation or index that has an OID, or nil.
func (s *scope) class(oid types.OID) *class {
	for _, l := range s.layers() {
		if c := l.byOID[oid]; c != nil {
			return c
		}
	}
	return nil
}

// findClass returns the relation or index of that name, or nil. An empty schema is the search path.
func (s *scope) findClass(schema, name string) *class {
	path := []string{namespace.Canonical(schema)}
	if schema == "" {
		path = s.names.SearchPath(true)
	}
	for _, schema := range path {
		for _, l := range s.layers() {
			if c := l.byName[[2]string{schema, name}]; c != nil {
				return c
			}
		}
	}
	return nil
}

// schemaName returns the name of the schema that has an OID.
func (s *scope) schemaName(oid types.OID) (string, bool) {
	for _, l := range s.layers() {
		for _, name := range l.schemas {
			if l.schemaOIDs[name] == oid {
				return name, true
			}
		}
	}
	return "", false
}

func (s *scope) onPath(schema string) bool { return slices.Contains(s.names.SearchPath(true), schema) }
