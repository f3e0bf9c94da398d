package pgcatalog

import (
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/internal/roles"
	"github.com/plumbline-db/plumbline/internal/session/temp"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/views"
)

// A guarded is a kind of object whose privileges can be asked about. The answer is what would happen: not even an
// administrator may write to a relation that is computed.
type guarded struct {
	function   string
	privileges string
	// named resolves an object's name, whose type is nameType, or text if that is nil.
	named    func(s *scope, name string) (types.OID, error)
	nameType *types.Type
	// holds returns NULL if no object has the OID.
	holds func(s *scope, role *roles.Role, object types.OID, privilege string) types.Value
}

const columnPrivileges = "SELECT INSERT UPDATE REFERENCES"

var guardedKinds = []guarded{
	{function: "has_table_privilege", privileges: columnPrivileges + " DELETE TRUNCATE TRIGGER RULE", named: by(types.RegClass), holds: holdsOnTable},
	{function: "has_any_column_privilege", privileges: columnPrivileges, named: by(types.RegClass), holds: holdsOnTable},
	{function: "has_schema_privilege", privileges: "USAGE CREATE", named: (*scope).schemaNamed, holds: holdsOnSchema},
	{function: "has_database_privilege", privileges: "CONNECT CREATE TEMP TEMPORARY", named: databaseNamed, holds: holdsOnDatabase},
	{function: "has_function_privilege", privileges: "EXECUTE", named: by(types.RegProcedure), holds: ifListed("pg_proc", yes)},
	{function: "has_type_privilege", privileges: "USAGE", named: by(types.RegType), holds: ifListed("pg_type", yes)},
	{function: "has_language_privilege", privileges: "USAGE", named: among("language", languages), holds: ifListed("pg_language", no)},
	{function: "has_tablespace_privilege", privileges: "CREATE", named: among("tablespace", tablespaces), holds: ifListed("pg_tablespace", no)},
	{function: "has_sequence_privilege", privileges: "USAGE SELECT UPDATE", named: sequenceNamed, holds: ifListed("pg_sequence", no)},
	{function: "has_server_privilege", privileges: "USAGE", named: among("server", nil), holds: ifListed("pg_foreign_server", no)},
	{
		function: "has_foreign_data_wrapper_privilege", privileges: "USAGE",
		named: among("foreign-data wrapper", nil), holds: ifListed("pg_foreign_data_wrapper", no),
	},
	{function: "pg_has_role", privileges: "USAGE MEMBER", named: roleOID, nameType: types.Name, holds: holdsOnRole},
}

var (
	languages   = map[string]types.OID{"internal": internalLanguage}
	tablespaces = map[string]types.OID{"pg_default": defaultTablespace, "pg_global": globalTablespace}
)

// privileges declares each function for a role that is named, numbered or the session's, and an object that is named
// or numbered.
func (d declarer) privileges() {
	columns := guarded{privileges: columnPrivileges, named: by(types.RegClass), holds: holdsOnTable}
	for _, role := range []string{"", "name, ", "oid, "} {
		for _, byName := range []bool{true, false} {
			for _, kind := range guardedKinds {
				object := either(byName, either(kind.nameType == nil, types.Text, kind.nameType), types.Oid)
				d.try(kind.function+"("+role+object.Name+", text) bool", "whether a role has any of these privileges",
					func(s *scope, args []types.Value) (types.Value, error) {
						return kind.ask(s, role, byName, args, nil)
					})
			}
			for _, column := range []*types.Type{types.Text, types.Int2} {
				d.try("has_column_privilege("+role+either(byName, "text", "oid")+", "+column.Name+", text) bool",
					"whether a role has any of these privileges on a column", func(s *scope, args []types.Value) (types.Value, error) {
						return columns.ask(s, role, byName, args, column)
					})
			}
		}
	}
}

// ask reads the arguments: a role unless roleForm is empty, an object, a column if it has a type, and the privileges.
func (g guarded) ask(s *scope, roleForm string, byName bool, args []types.Value, column *types.Type) (_ types.Value, err error) {
	role := s.names.Role
	if roleForm != "" {
		if role, err = s.grantee(args[0], roleForm == "name, "); err != nil {
			return types.Null, err
		}
		args = args[1:]
	}
	object := asOID(args[0])
	if byName {
		if object, err = g.named(s, args[0].Text()); err != nil {
			return types.Null, err
		}
	}
	if column != nil {
		if exists, err := hasColumn(s.class(object), args[1], column == types.Text); !exists {
			return types.Null, err
		}
	}
	return g.holdsAny(s, role, object, args[len(args)-1].Text())
}

func (g guarded) holdsAny(s *scope, role *roles.Role, object types.OID, list string) (answer types.Value, err error) {
	for written := range strings.SplitSeq(list, ",") {
		written = strings.TrimSpace(written)
		privilege, option, toGrant := strings.Cut(strings.ToUpper(written), " WITH ")
		if !slices.Contains(strings.Fields(g.privileges), privilege) || toGrant && option != "GRANT OPTION" && option != "ADMIN OPTION" {
			return types.Null, sqlerr.New(sqlerr.InvalidParameterValue, `unrecognized privilege type: "%s"`, written)
		}
		if held := g.holds(s, role, object, privilege); !held.IsNull() {
			answer = boolean(answer.Bool() || held.Bool() && (!toGrant || role.Admin))
		}
	}
	return answer, nil
}

// grantee gives "public", and an OID that is no role's, the rights that everyone has.
func (s *scope) grantee(v types.Value, byName bool) (*roles.Role, error) {
	if byName && v.Text() != "public" {
		return s.roleNamed(v.Text())
	}
	if role := s.role(asOID(v)); !byName && role != nil {
		return role, nil
	}
	return &roles.Role{Login: true}, nil
}

func hasColumn(c *class, column types.Value, byName bool) (bool, error) {
	switch {
	case c == nil:
		return false, nil
	case !byName:
		return column.Int() >= 1 && column.Int() <= int64(len(c.columns())), nil
	case !slices.ContainsFunc(c.table.Columns, func(other plan.TableColumn) bool { return other.Name == column.Text() }):
		return false, sqlerr.New(sqlerr.UndefinedColumn, `column "%s" of relation "%s" does not exist`, column.Text(), c.name)
	}
	return true, nil
}

func holdsOnTable(s *scope, role *roles.Role, object types.OID, privilege string) types.Value {
	switch c := s.class(object); {
	case c == nil:
		return types.Null
	case c.isTemporary():
		return boolean((role.Admin || role.ID == s.names.Role.ID) && (privilege == "SELECT" || c.table.Writable))
	default:
		return boolean(privilege == "SELECT" && (role.Admin || !c.table.AdminOnly))
	}
}

func holdsOnSchema(s *scope, role *roles.Role, object types.OID, privilege string) types.Value {
	name, found := s.schemaName(object)
	return either(found, boolean(privilege == "USAGE" || name == temp.Schema || name == views.Schema && role.Admin), types.Null)
}

func holdsOnDatabase(_ *scope, role *roles.Role, object types.OID, privilege string) types.Value {
	return either(object == plan.DatabaseOID, boolean(privilege != "CREATE" || role.Admin), types.Null)
}

func holdsOnRole(s *scope, role *roles.Role, object types.OID, _ string) types.Value {
	other := s.role(object)
	return boolean(role.Admin || other != nil && other.ID == role.ID)
}

// ifListed gives every role the same answer about the objects of a catalog.
func ifListed(catalog string, answer types.Value) func(*scope, *roles.Role, types.OID, string) types.Value {
	return func(s *scope, _ *roles.Role, object types.OID, _ string) types.Value {
		return either(s.find(catalog, number(object)) != nil, answer, types.Null)
	}
}

func by(t *types.Type) func(*scope, string) (types.OID, error) {
	return func(s *scope, name string) (types.OID, error) { return s.OIDOf(t, name) }
}

func among(kind string, objects map[string]types.OID) func(*scope, string) (types.OID, error) {
	return func(_ *scope, name string) (types.OID, error) {
		if oid, found := objects[name]; found {
			return oid, nil
		}
		return 0, sqlerr.New(sqlerr.UndefinedObject, `%s "%s" does not exist`, kind, name)
	}
}

func databaseNamed(_ *scope, name string) (types.OID, error) {
	if name != plan.Database {
		return 0, sqlerr.New(sqlerr.InvalidCatalogName, `database "%s" does not exist`, name)
	}
	return plan.DatabaseOID, nil
}

func sequenceNamed(s *scope, name string) (types.OID, error) {
	c, err := s.classNamed(name)
	if err != nil {
		return 0, err
	}
	return 0, sqlerr.New(sqlerr.WrongObjectType, `"%s" is not a sequence`, c.name)
}

func roleOID(s *scope, name string) (types.OID, error) {
	role, err := s.roleNamed(name)
	if err != nil {
		return 0, err
	}
	return role.OID(), nil
}
