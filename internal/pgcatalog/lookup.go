package pgcatalog

import (
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/roles"
	"github.com/plumbline-db/plumbline/internal/sql/bind"
	"github.com/plumbline-db/plumbline/internal/sql/parse"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// OIDOf implements types.Names.
func (s *scope) OIDOf(t *types.Type, name string) (types.OID, error) {
	switch t {
	case types.RegClass:
		c, err := s.classNamed(name)
		if err != nil {
			return 0, err
		}
		return c.oid, nil
	case types.RegType:
		return s.typeNamed(name)
	case types.RegProc, types.RegProcedure:
		return s.routineNamed(name, "function", t == types.RegProcedure)
	case types.RegOper, types.RegOperator:
		return s.routineNamed(name, "operator", t == types.RegOperator)
	}
	parts, err := splitName(name)
	if err != nil || len(parts) != 1 {
		return 0, errNameSyntax
	}
	if t == types.RegNamespace {
		return s.schemaNamed(parts[0])
	}
	role, err := s.roleNamed(parts[0])
	if err != nil {
		return 0, err
	}
	return role.OID(), nil
}

func (s *scope) schemaNamed(name string) (types.OID, error) {
	if !slices.Contains(s.names.Schemas(), name) {
		return 0, sqlerr.New(sqlerr.InvalidSchemaName, `schema "%s" does not exist`, name)
	}
	return s.layers()[0].schemaOIDs[name], nil
}

func (s *scope) roleNamed(name string) (*roles.Role, error) {
	if role := roles.Kind.Find(relation.Snapshot(s.env), name); role != nil {
		return role, nil
	}
	return nil, sqlerr.New(sqlerr.UndefinedObject, `role "%s" does not exist`, name)
}

// qualifiedName reads a name with one of package plan's splitters, and checks all but its last part.
func (s *scope) qualifiedName(written string, split func(...string) (string, string, error)) (schema, name string, err error) {
	parts, err := splitName(written)
	if err == nil {
		schema, name, err = split(parts...)
	}
	if err == nil && schema != "" && !s.names.HasSchema(schema) {
		_, err = s.schemaNamed(schema)
	}
	return schema, name, err
}

func (s *scope) classNamed(written string) (*class, error) {
	schema, name, err := s.qualifiedName(written, plan.SplitRelationName)
	if err != nil {
		return nil, err
	}
	if c := s.findClass(schema, name); c != nil {
		return c, nil
	}
	return nil, sqlerr.New(sqlerr.UndefinedTable, `relation "%s" does not exist`, either(schema == "", name, schema+"."+name))
}

func (s *scope) typeNamed(written string) (types.OID, error) {
	name, err := parse.TypeName(written)
	if err != nil {
		return 0, sqlerr.From(err).At(-1)
	}
	t, _, err := bind.Type(name)
	if err == nil {
		return t.OID, nil
	}
	if c, _ := s.classNamed(written); c != nil && c.index == nil {
		return c.rowType(), nil
	}
	return 0, sqlerr.From(err).At(-1)
}

// routineNamed finds a function or an operator, by its name alone or by that and its arguments' types.
func (s *scope) routineNamed(written, kind string, withArguments bool) (types.OID, error) {
	name, wanted := written, []types.OID(nil)
	if withArguments {
		var err error
		if name, wanted, err = s.signature(written, kind == "operator"); err != nil {
			return 0, err
		}
	}
	schema, name, err := s.qualifiedName(name, plan.SplitName)
	if err != nil {
		return 0, err
	}
	var found []types.OID
	consider := func(oid types.OID, home string, args ...*types.Type) {
		if (home == schema || schema == "" && s.onPath(home)) && (!withArguments || slices.Equal(mapped(args, typeOID), wanted)) {
			found = append(found, oid)
		}
	}
	if kind == "function" {
		for _, f := range s.routines().functionsByName[name] {
			consider(f.oid, f.Schema, argTypes(f.Function)...)
		}
	} else {
		for _, op := range s.routines().operators {
			if op.Name == name {
				consider(op.oid, systemSchema, op.Left, op.Right)
			}
		}
	}
	return theOnly(found, kind, written)
}

func theOnly(found []types.OID, kind, written string) (types.OID, error) {
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return 0, sqlerr.New(sqlerr.AmbiguousFunction, "more than one %s named %s", kind, either(kind == "function", `"`+written+`"`, written))
	case kind == "function":
		return 0, sqlerr.New(sqlerr.UndefinedFunction, `function "%s" does not exist`, written)
	}
	return 0, sqlerr.New(sqlerr.UndefinedFunction, "operator does not exist: %s", written)
}

// signature reads name(type, ...). An operator has two types, of which the first may be NONE.
func (s *scope) signature(written string, ofOperator bool) (name string, oids []types.OID, err error) {
	name, arguments, err := splitSignature(written)
	for i := 0; err == nil && i < len(arguments); i++ {
		var oid types.OID
		if !ofOperator || !strings.EqualFold(arguments[i], "none") {
			oid, err = s.typeNamed(arguments[i])
		}
		oids = append(oids, oid)
	}
	switch {
	case err != nil || !ofOperator || len(oids) == 2:
		return name, oids, err
	case len(oids) == 1:
		return "", nil, sqlerr.New(sqlerr.UndefinedParameter, "missing argument").WithHint("Write NONE for a prefix operator's left argument.")
	}
	return "", nil, sqlerr.New(sqlerr.TooManyArguments, "too many arguments").WithHint("An operator has two.")
}
